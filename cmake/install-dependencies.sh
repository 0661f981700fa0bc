#!/bin/sh
# Installs what is missing of the named groups: build, lint, cluster, peers. Run from the project's root.
set -eu

packages_of() {
  case $1 in
    build) echo ca-certificates cmake dpkg-dev file g++ git ninja-build pkgconf \
      libbenchmark-dev libboost-context-dev libboost-math-dev libcli11-dev libeigen3-dev \
      libfftw3-dev libfmt-dev libgmock-dev libgtest-dev libhdf5-dev libhwy-dev libjs-vega \
      libmatio-dev libmozjs-102-dev libmuparser-dev librandom123-dev libtbb-dev libtomlplusplus-dev \
      libxxhash-dev libzip-dev nlohmann-json3-dev ;;
    lint) echo clang-format clang-tidy python3-venv ;;
    cluster) echo munge openmpi-bin slurm-wlm ;;
    peers) echo python3-dev python3-venv ;;
    *) echo "unknown group $1" >&2; exit 2 ;;
  esac
}

wanted=$(for group; do packages_of "$group"; done)
if command -v apt-get >/dev/null; then
  missing=
  for package in $wanted; do
    dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
  done
  if [ -n "$missing" ]; then
    echo "Installing$missing" >&2
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing >&2
  fi
else
  echo "There is no apt-get here, so nothing is installed. The Debian packages are: $wanted" >&2
fi

# Python tools go into build/lint-tools and build/peers.
install_python() {
  cmp -s "$2" "$1/requirements.txt" && return
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --requirement "$2"
  cp "$2" "$1/requirements.txt"
}
for group; do
  case $group in
    lint) install_python build/lint-tools cmake/lint-requirements.txt ;;
    peers) install_python build/peers benchmarks/peers/requirements.txt ;;
  esac
done
