set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${APPROXGAP_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Programs find the CUDA module and the bundled libraries through these. An RPATH, unlike a
# RUNPATH, also serves the libraries' own dependencies.
set(CMAKE_BUILD_RPATH "$ORIGIN/lib")
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
add_link_options(LINKER:--disable-new-dtags LINKER:--as-needed)

include_directories(${PROJECT_SOURCE_DIR})

# A project that fetches this one often names no build type, and would get it unoptimised.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Only the multiply-adds that the source spells out are fused, so bits do not depend on inlining.
# On a GPU, Adam's fp32 root and quotient are the branch-free ones, within 2 ulp. NVRTC's must match.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-ffp-contract=off;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--prec-div=false;--prec-sqrt=false;-Xcompiler=-Wall,-Wextra,-ffp-contract=off>")

if(APPROXGAP_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=${APPROXGAP_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${APPROXGAP_SANITIZE})
endif()

set(APPROXGAP_HAS_CUDA OFF)
if(APPROXGAP_CUDA)
  find_package(CUDAToolkit 12.8 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "")
    # Later GPUs compile the PTX. "native" would fail on a machine without one.
    set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "")
    set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
    enable_language(CUDA)
    # CMake 3.25.1 does not know nvcc's C++20, so it goes by the name of 17.
    set(CMAKE_CUDA_STANDARD 17)
    set(CMAKE_CUDA17_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA17_EXTENSION_COMPILE_OPTION -std=c++20)
    set(APPROXGAP_HAS_CUDA ON)
  endif()
endif()
if(NOT APPROXGAP_HAS_CUDA)
  message(STATUS "Building for the CPU alone: CUDA is off, or there is no nvcc 12.8 or later")
endif()
