add_library(approxgap_benchmark_support STATIC harness.cpp training_case.cpp)
target_link_libraries(approxgap_benchmark_support
  PUBLIC approxgap_host benchmark::benchmark PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

foreach(name training convergence measuring solver)
  if(APPROXGAP_HAS_CUDA AND APPROXGAP_NVCC_BENCHMARKS)
    set_source_files_properties(${name}.cpp PROPERTIES LANGUAGE CUDA)
  endif()
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE approxgap_benchmark_support)
endforeach()

target_sources(bench_training PRIVATE cpu_peak.cpp $<IF:$<BOOL:${APPROXGAP_HAS_CUDA}>,gpu_peak.cu,no_gpu_peak.cpp>)
target_link_libraries(bench_training PRIVATE PkgConfig::highway)
