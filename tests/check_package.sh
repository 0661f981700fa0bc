#!/bin/sh
# Checks the archive and the .deb from `make package`: what they hold and need, and that they work
# from another place.
set -eu
deb=$(readlink -f "$2")
test "$(stat -c %s "$1")" -lt $((50 << 20))
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
tar -xzf "$1" -C "$place" --strip-components=1
cd "$place"

outside=$(ldd bin/approxgap bin/approxgap_tests bin/approxgap-bench bin/bench_* lib/libapproxgap*.so 2>/dev/null | grep '=>' |
  grep -v -E "=> $place/|lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+|cublas|cublasLt|cusolver|cusparse|nvJitLink|nvrtc)\.so" || true)
test -z "$outside" || { echo "Not in the package: $outside"; exit 1; }

bin/approxgap run step --out results --shard 0/50 >/dev/null
test -s results/report.html
bin/approxgap_tests --gtest_brief=1 --gtest_filter='Folder.Format*:Cantor.*:CudaModule.*'
bin/bench_solver --benchmark_filter=basdevant --benchmark_min_time=0
bin/bench_training width=4/seeds=2
bin/bench_measuring --benchmark_filter=step/tanh
cmake -S share/approxgap/examples/own_function -B example -G Ninja -DCMAKE_PREFIX_PATH="$place" >/dev/null
cmake --build example >/dev/null
example/own_function own | grep "^dx 0.025: "
bin/approxgap status own | grep "^Complete"

# The .deb must leave the system's libraries to the system, and install on a node without CUDA.
dpkg-deb --extract "$deb" deb
test -z "$(find deb/usr/lib -name '*.so*' ! -name 'libapproxgap*')"
dpkg-deb --field "$deb" Depends | grep libfftw3 | grep -q -v -i -E 'cublas|cuda'
deb/usr/bin/approxgap run step --out from-deb --shard 0/50 >/dev/null
echo "The packages work"
