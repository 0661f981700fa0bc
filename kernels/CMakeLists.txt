add_library(approxgap_shapes STATIC dataset.cpp lm_trainer.cpp sample_pass.cpp shape.cpp)
target_link_libraries(approxgap_shapes PRIVATE fmt::fmt)

set(parallel parallel.cpp)
if(APPROXGAP_SANITIZE STREQUAL thread)
  set(parallel ../tests/sanitizers/plain_threads.cpp)
endif()
add_library(approxgap_kernels STATIC
  ${parallel} cpu/cpu_backend.cpp cpu/cpu_equations.cpp cpu/rounded_trainer.cpp)
target_link_libraries(approxgap_kernels PUBLIC approxgap_shapes PRIVATE PkgConfig::highway TBB::tbb)

function(add_instruction_set name)
  add_library(approxgap_${name} OBJECT cpu/isa_kernels.cpp cpu/isa_pass_kernels.cpp)
  target_compile_definitions(approxgap_${name} PRIVATE APPROXGAP_ISA=${name} HWY_COMPILE_ONLY_STATIC)
  # Optimised in every build type: see isa_kernels.hpp on functions that are not inlined.
  target_compile_options(approxgap_${name} PRIVATE -O3 ${ARGN})
  # The sets share their source, and each takes many minutes to instrument.
  if(APPROXGAP_SANITIZE AND NOT (name STREQUAL avx2 AND APPROXGAP_SANITIZE MATCHES address))
    target_compile_options(approxgap_${name} PRIVATE -fno-sanitize=all)
  elseif(APPROXGAP_SANITIZE)
    target_compile_options(approxgap_${name} PRIVATE -O1 -fno-sanitize=undefined)
  endif()
  target_link_libraries(approxgap_${name} PRIVATE PkgConfig::highway)
  target_sources(approxgap_kernels PRIVATE $<TARGET_OBJECTS:approxgap_${name}>)
endfunction()

# Highway marks its NEON functions as needing the crypto extension, though none of ours use it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(baseline -march=armv8-a+crypto)
endif()
add_instruction_set(baseline ${baseline})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mf16c -maes -mpclmul)
  add_instruction_set(avx2 ${avx2})
  add_instruction_set(avx512 ${avx2} -mavx512f -mavx512cd -mavx512vl -mavx512dq -mavx512bw)
endif()

if(NOT APPROXGAP_HAS_CUDA)
  target_sources(approxgap_kernels PRIVATE cuda/no_cuda.cpp)
  return()
endif()

add_library(approxgap_runtime_compiler STATIC cuda/runtime/runtime_compiler.cpp)
target_link_libraries(approxgap_runtime_compiler PUBLIC approxgap_shapes PRIVATE fmt::fmt ${CUDA_nvrtc_LIBRARY})
target_include_directories(approxgap_runtime_compiler SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
file(GLOB_RECURSE device_headers CONFIGURE_DEPENDS math/* cuda/device/*)
embed_files(approxgap_runtime_compiler NAMESPACE approxgap::gpu FUNCTION device_headers FILES ${device_headers})

add_library(approxgap_cuda MODULE
  cuda/runtime/batched_products.cpp cuda/runtime/cuda_device.cpp cuda/runtime/dense_solver.cpp
  cuda/runtime/module.cu)
target_link_libraries(approxgap_cuda PRIVATE
  approxgap_runtime_compiler fmt::fmt CUDA::cublas CUDA::cublasLt CUDA::cudart_static CUDA::cusolver)
target_link_options(approxgap_cuda PRIVATE LINKER:--no-undefined)
set_property(TARGET approxgap_cuda APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR} /usr/local/cuda/lib64)

target_sources(approxgap_kernels PRIVATE cuda/module_loader.cpp)
target_link_libraries(approxgap_kernels PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(approxgap_kernels approxgap_cuda)
