# cmake/install-dependencies.sh installs all of these on Debian 12, and environment.yml from conda-forge.
find_package(PkgConfig REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
pkg_search_module(mozjs REQUIRED IMPORTED_TARGET mozjs-102 mozjs-91)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)

# conda-forge's HDF5 has no pkg-config file, which matio's needs, and CMake's own module needs a C compiler.
find_library(APPROXGAP_MATIO_LIBRARY matio REQUIRED)
find_path(APPROXGAP_MATIO_INCLUDE_DIR matio.h REQUIRED)
find_library(APPROXGAP_HDF5_LIBRARY NAMES hdf5_serial hdf5 NAMES_PER_DIR REQUIRED)
find_path(APPROXGAP_HDF5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)

# Debian has Vega's modules, each of which comes here after those that it needs.
find_path(APPROXGAP_VEGA_DIR NAMES vega-view.min.js vega.min.js REQUIRED
  PATH_SUFFIXES share/javascript/vega lib/node_modules/vega-cli/node_modules/vega/build)
set(APPROXGAP_VEGA_FILES ${APPROXGAP_VEGA_DIR}/vega.min.js)
if(EXISTS ${APPROXGAP_VEGA_DIR}/vega-view.min.js)
  set(modules util time format loader dataflow statistics transforms canvas scale scenegraph
              view-transforms encode expression selection functions event-selector parser runtime view)
  list(TRANSFORM modules REPLACE ".+" "${APPROXGAP_VEGA_DIR}/vega-\\0.min.js" OUTPUT_VARIABLE APPROXGAP_VEGA_FILES)
endif()

if(APPROXGAP_BENCHMARKS OR APPROXGAP_TESTS)
  find_package(benchmark REQUIRED)
endif()
if(APPROXGAP_TESTS)
  find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)
  find_package(GTest REQUIRED)
  find_path(APPROXGAP_RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
endif()
