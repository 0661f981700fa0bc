#include "benchmarks/harness.hpp"

#include <benchmark/benchmark.h>

#include <iostream>

#include "host/common/bad_input.hpp"
#include "host/common/build_info.hpp"
#include "host/train/device.hpp"
#include "kernels/parallel.hpp"

namespace approxgap::benchmarks {

std::vector<NamedBackend> available_backends() {
  std::vector<NamedBackend> backends{{"cpu", open_device("cpu").backend}};
  if (OpenedDevice best = open_device("auto"); best.why_no_gpu.empty()) {
    backends.push_back({"cuda", std::move(best.backend)});
  }
  for (const NamedBackend& each : backends)
    benchmark::AddCustomContext(each.name, each.backend->device());
  return backends;
}

int run_benchmarks(int argc, char** argv,
                   const std::function<void(const std::vector<std::string>&)>& add_benchmarks) {
  try {
    benchmark::Initialize(&argc, argv);
    benchmark::AddCustomContext("commit", kBuild.commit);
    benchmark::AddCustomContext("threads", std::to_string(available_cores()));
    add_benchmarks({argv + 1, argv + argc});
    const bool any_ran = benchmark::RunSpecifiedBenchmarks() > 0;
    // The benchmarks own the back ends, which must go before the CUDA runtime does.
    benchmark::ClearRegisteredBenchmarks();
    benchmark::Shutdown();
    return any_ran ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

std::string take_peers_file(std::vector<std::string>& arguments) {
  const std::string option = "--for-peers=";
  std::string file;
  std::erase_if(arguments, [&](const std::string& argument) {
    if (argument.starts_with(option)) file = argument.substr(option.size());
    return argument.starts_with(option);
  });
  return file;
}

void refuse_arguments(const std::vector<std::string>& arguments) {
  if (!arguments.empty()) throw BadInput("unknown argument " + arguments.front());
}

}  // namespace approxgap::benchmarks
