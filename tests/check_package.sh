#!/bin/sh
# Checks an archive from `make package`: its size, that it needs only the system's libraries, and
# that it works from another place.
set -eu
test "$(stat -c %s "$1")" -lt $((50 << 20))
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
tar -xzf "$1" -C "$place" --strip-components=1
cd "$place"

outside=$(ldd bin/approxgap bin/approxgap_tests bin/bench_* lib/libapproxgap_cuda.so 2>/dev/null | grep '=>' |
  grep -v -E "=> $place/|lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+|cublas|cublasLt|cusolver|cusparse|nvJitLink|nvrtc)\.so" || true)
test -z "$outside" || { echo "Not in the package: $outside"; exit 1; }

bin/approxgap run share/approxgap/data/studies/step.toml --out results --shard 0/50 >/dev/null
test -s results/report.html
bin/approxgap_tests --gtest_brief=1 --gtest_filter='Folder.Format*:Cantor.*:CudaModule.*'
bin/bench_solver --benchmark_filter=basdevant --benchmark_min_time=0
bin/bench_training width=4/seeds=2
bin/bench_measuring --benchmark_filter=step/tanh
echo "The package works"
