// The time that Levenberg-Marquardt takes to bring a population's median true relative error to
// 1e-3, 1e-6 and 1e-9. Measuring the error is off the clock.
//
//   bench_convergence [--for-peers=FILE] [--benchmark_...]
#include <benchmark/benchmark.h>

#include "benchmarks/harness.hpp"
#include "benchmarks/population.hpp"
#include "benchmarks/training_case.hpp"

namespace approxgap::benchmarks {
namespace {

constexpr long long kMostSteps = 3000;

double median_error(const TrainingCase& work, Backend& backend, std::span<const Model> models) {
  std::vector<Network> networks;
  for (const Model& model : models)
    networks.push_back(work.meter->normalisation().unscale({work.shape, model.state.parameters}));
  std::vector<Measurement> errors = work.meter->measure(backend, networks);
  std::ranges::sort(errors, {}, &Measurement::l2_error);
  return errors[errors.size() / 2].l2_error / work.meter->target_norm();
}

void time_convergence(benchmark::State& state, Backend& backend, int seeds,
                      const std::string& peers_file) {
  const TrainingCase work(
      "optimizer=lm/activation=tanh/width=16/dx=0.00390625/seeds=" + std::to_string(seeds),
      "expression = 'sin(2*pi*x) * exp(x)'");
  if (!peers_file.empty()) work.write_for_peers(peers_file, backend, seeds);
  for ([[maybe_unused]] auto iteration : state) {
    std::vector<Model> models = work.models(seeds);
    Population population(backend, work.shape, work.precision, models);
    double seconds = 0;
    long long steps = 0;
    for (const std::string goal : {"1e-3", "1e-6", "1e-9"}) {
      while (!(median_error(work, backend, models) <= std::stod(goal))) {
        if (steps > kMostSteps)
          return state.SkipWithError(("the error did not reach " + goal).c_str());
        const long long more = 1 + steps / 10;
        seconds += population.seconds_for(more);
        steps += more;
        population.fetch();
      }
      state.counters["seconds_to_" + goal] = seconds;
      state.counters["steps_to_" + goal] = static_cast<double>(steps);
    }
    state.SetIterationTime(seconds);
    state.SetLabel(population.kernel_name());
  }
}

void add_benchmarks(std::vector<std::string> arguments) {
  const std::string peers_file = take_peers_file(arguments);
  refuse_arguments(arguments);
  for (const NamedBackend& device : available_backends()) {
    const int seeds = device.name == "cuda" ? 256 : 16;
    benchmark::RegisterBenchmark(
        ("converge/" + device.name + "/seeds=" + std::to_string(seeds)).c_str(),
        [=](benchmark::State& state) {
          time_convergence(state, *device.backend, seeds, peers_file);
        })
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace
}  // namespace approxgap::benchmarks

int main(int argc, char** argv) {
  return approxgap::benchmarks::run_benchmarks(argc, argv, approxgap::benchmarks::add_benchmarks);
}
