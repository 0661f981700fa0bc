#include "benchmarks/harness.hpp"

#include <iostream>

#include "host/common/bad_input.hpp"
#include "host/common/build_info.hpp"
#include "kernels/parallel.hpp"

namespace approxgap::benchmarks {

int run_benchmarks(int argc, char** argv,
                   const std::function<void(const std::vector<std::string>&)>& add_benchmarks,
                   std::vector<std::string> defaults) {
  std::vector<char*> arguments(argv, argv + argc);
  for (std::string& option : defaults) arguments.insert(arguments.begin() + 1, option.data());
  argc = static_cast<int>(arguments.size());
  argv = arguments.data();
  try {
    benchmark::Initialize(&argc, argv);
    const std::string commit = kBuild.commit;
    benchmark::AddCustomContext("commit", commit.substr(0, commit.find('-')));
    benchmark::AddCustomContext("dirty", commit.ends_with("-dirty") ? "true" : "false");
    benchmark::AddCustomContext("threads", std::to_string(available_cores()));
    add_benchmarks({argv + 1, argv + argc});
    const bool any_ran = benchmark::RunSpecifiedBenchmarks() > 0;
    // The benchmarks own the back ends, which must go before the CUDA runtime does.
    benchmark::ClearRegisteredBenchmarks();
    benchmark::Shutdown();
    return any_ran ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return dynamic_cast<const BadInput*>(&error) != nullptr ? 2 : 1;
  }
}

Registered add_single_shot(const std::string& name,
                           const std::function<void(benchmark::State&)>& body) {
  const auto guarded = [body](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
      try {
        body(state);
      } catch (const std::exception& error) {
        return state.SkipWithError(error.what());
      }
    }
  };
  return benchmark::RegisterBenchmark(name.c_str(), guarded)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
}

std::string take_option(std::vector<std::string>& arguments, const std::string& option) {
  std::string value;
  std::erase_if(arguments, [&](const std::string& argument) {
    if (argument.starts_with(option)) value = argument.substr(option.size());
    return argument.starts_with(option);
  });
  return value;
}

void refuse_arguments(const std::vector<std::string>& arguments) {
  if (!arguments.empty()) throw BadInput("unknown argument " + arguments.front());
}

}  // namespace approxgap::benchmarks
