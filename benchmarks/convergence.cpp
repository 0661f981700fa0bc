// The time that Levenberg-Marquardt takes to bring a population's median true relative error to
// 1e-3, 1e-6 and 1e-9. Measuring the error is off the clock.
//
//   bench_convergence [--for-peers=FILE] [--benchmark_...]
#include <benchmark/benchmark.h>

#include "benchmarks/descent.hpp"
#include "benchmarks/harness.hpp"

namespace approxgap::benchmarks {
namespace {

void time_convergence(benchmark::State& state, Backend& backend, int seeds,
                      const std::string& peers_file) {
  Descent descent(backend, "width=16/dx=0.00390625/seeds=" + std::to_string(seeds));
  if (!peers_file.empty()) descent.work().write_for_peers(peers_file, backend, seeds);
  for (const std::string goal : {"1e-3", "1e-6", "1e-9"}) {
    descent.reach(std::stod(goal));
    state.counters["seconds_to_" + goal] = descent.timing().seconds;
    state.counters["steps_to_" + goal] = static_cast<double>(descent.steps());
  }
  state.SetIterationTime(descent.timing().seconds);
  state.SetLabel(descent.kernel_name());
}

void add_benchmarks(std::vector<std::string> arguments) {
  const std::string peers_file = take_option(arguments, "--for-peers=");
  refuse_arguments(arguments);
  for (const NamedBackend& device : available_backends()) {
    const int seeds = device.name == "cuda" ? 256 : 16;
    add_single_shot("converge/" + device.name + "/seeds=" + std::to_string(seeds),
                    [=](benchmark::State& state) {
                      time_convergence(state, *device.backend, seeds, peers_file);
                    });
  }
}

}  // namespace
}  // namespace approxgap::benchmarks

int main(int argc, char** argv) {
  return approxgap::benchmarks::run_benchmarks(argc, argv, approxgap::benchmarks::add_benchmarks);
}
