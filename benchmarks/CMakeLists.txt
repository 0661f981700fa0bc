add_library(approxgap_benchmark_support STATIC backends.cpp descent.cpp harness.cpp training_case.cpp)
target_link_libraries(approxgap_benchmark_support
  PUBLIC approxgap_host benchmark::benchmark PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
if(APPROXGAP_HAS_CUDA)
  target_sources(approxgap_benchmark_support PRIVATE gpu_monitor.cpp gpu_peak.cu)
  target_link_libraries(approxgap_benchmark_support PRIVATE CUDA::cudart_static)
else()
  target_sources(approxgap_benchmark_support PRIVATE no_gpu.cpp)
endif()

add_executable(approxgap-bench suite.cpp suite_context.cpp)
target_link_libraries(approxgap-bench PRIVATE approxgap_benchmark_support)

foreach(name training convergence measuring solver)
  if(APPROXGAP_HAS_CUDA AND APPROXGAP_NVCC_BENCHMARKS)
    set_source_files_properties(${name}.cpp PROPERTIES LANGUAGE CUDA)
  endif()
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE approxgap_benchmark_support)
endforeach()

target_sources(bench_training PRIVATE cpu_peak.cpp)
target_link_libraries(bench_training PRIVATE PkgConfig::highway)
