# All that the build needs, for a machine where you have no root. See docs/install.md.
name: approxgap
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=12
  - cmake>=3.25
  - ninja
  - pkg-config
  - benchmark
  - cli11=2.3
  - eigen=3.4
  - fftw
  - fmt=9.1
  - hdf5=1.14
  - libboost-devel
  - libhwy
  - libmatio
  - libzip
  - muparser
  - nlohmann_json
  - spidermonkey=91
  - tbb-devel
  - tomlplusplus
  - vega-cli=5.30
  - xxhash
  - zlib
