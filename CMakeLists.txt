cmake_minimum_required(VERSION 3.25)
project(approxgap VERSION 0.1.0 LANGUAGES CXX)

option(APPROXGAP_CUDA "Build the CUDA back end if nvcc is found" ON)
option(APPROXGAP_NVCC_BENCHMARKS "Compile the benchmarks with nvcc in a CUDA build" ON)
option(APPROXGAP_WERROR "Treat warnings as errors" OFF)

include(cmake/compilers.cmake)
include(cmake/dependencies.cmake)
include(cmake/generated_sources.cmake)

add_subdirectory(kernels)
add_subdirectory(host)
add_subdirectory(benchmarks)
enable_testing()
add_subdirectory(tests)

include(cmake/package.cmake)
