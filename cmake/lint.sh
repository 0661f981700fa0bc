#!/bin/sh
# Checks the format of all code, then lints it. Run from the project's root.
set -eu

find kernels host include examples benchmarks tests \( -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh' \) -print0 |
  xargs -0 clang-format --dry-run --Werror

tools=build/lint-tools/bin
$tools/ruff format --check --quiet .
$tools/ruff check --quiet .
$tools/mypy

# clang-tidy 14 cannot read CUDA 13: it sees the kernels and launchers through the emulation.
cmake --preset lint >/dev/null
run-clang-tidy -quiet -p build/lint -j "$(nproc)" -extra-arg=-Wno-unknown-warning-option \
  "^$PWD/(kernels|host|examples|benchmarks|tests)/.*\.cpp$" >build/lint/log 2>&1 ||
  { grep -A3 -E 'error:|warning:' build/lint/log; exit 1; }
echo "Lint passed"
