cmake_minimum_required(VERSION 3.25)
project(approxgap VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "The lowest true L2 error of small networks, against the grid size")

option(APPROXGAP_CUDA "Build the CUDA back end if nvcc is found" ON)
option(APPROXGAP_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(APPROXGAP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(APPROXGAP_NVCC_BENCHMARKS "Compile the benchmarks with nvcc in a CUDA build" ON)
set(APPROXGAP_SANITIZE "" CACHE STRING "What -fsanitize= takes, if anything")
option(APPROXGAP_WERROR "Treat warnings as errors" OFF)

include(cmake/compilers.cmake)
include(cmake/dependencies.cmake)
include(cmake/generated_sources.cmake)

add_subdirectory(kernels)
add_subdirectory(host)
if(APPROXGAP_BENCHMARKS OR APPROXGAP_TESTS)
  add_subdirectory(benchmarks)
endif()
if(APPROXGAP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)
if(APPROXGAP_TESTS)
  include(cmake/package.cmake)
endif()
