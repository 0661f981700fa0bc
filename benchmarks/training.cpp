// The time of one training step of a whole population, on all cores or on the GPU.
//
//   bench_training [CASE...] [--for-peers=FILE] [--benchmark_...]
//
// A case is sweep keys, as "width=4/activation=relu/seeds=64", or "peak=fp32" for the device's
// peak. With --for-peers, the file gets what benchmarks/peers needs to repeat the case.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "benchmarks/harness.hpp"
#include "benchmarks/peak.hpp"
#include "benchmarks/training_case.hpp"
#include "host/train/population.hpp"

namespace approxgap::benchmarks {
namespace {

// About as long in all as a peer gets; the fastest counts, since other work only ever adds time.
struct Effort {
  double seconds_per_iteration;
  int iterations;
  int peak_iterations;
};
constexpr Effort kCpuEffort{0.05, 15, 60};
constexpr Effort kGpuEffort{0.02, 5, 5};

void time_training(benchmark::State& state, Backend& backend, const std::string& text,
                   const std::string& peers_file, double seconds_per_iteration) {
  const TrainingCase work(text);
  if (!peers_file.empty()) work.write_for_peers(peers_file, backend, 2);
  std::vector<Model> models = work.models(work.seeds);
  Population population(backend, work.shape, work.precision, models);

  // Warms up, and finds a stretch of steps long enough to hide the cost of starting it.
  long long steps = 1;
  population.seconds_for(steps);
  while (population.seconds_for(steps) < seconds_per_iteration && steps < (1 << 20)) steps *= 2;

  double fastest = std::numeric_limits<double>::infinity();
  for ([[maybe_unused]] auto iteration : state) {
    const double step_seconds = population.seconds_for(steps) / static_cast<double>(steps);
    state.SetIterationTime(step_seconds);
    fastest = std::min(fastest, step_seconds);
  }
  if (any_diverged(models)) state.SkipWithError(kDivergedMessage);
  state.SetLabel(population.kernel_name());
  state.counters["fastest_step"] = fastest;
  state.counters["GFLOPS"] = 1e-9 * work.flops_per_model_step() * work.seeds / fastest;
}

void time_peak(benchmark::State& state, bool on_gpu, Precision precision) {
  double best = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const Stopwatch clock;
    best = std::max(best, on_gpu ? gpu_peak_gflops(precision) : cpu_peak_gflops(precision));
    state.SetIterationTime(clock.seconds());
  }
  state.counters["GFLOPS"] = best;
}

std::vector<std::string> standard_cases(bool on_gpu) {
  std::vector<std::string> cases{"peak=fp32", "peak=fp64"};
  for (const char* seeds : on_gpu ? std::vector{"32", "1024"} : std::vector{"64"}) {
    for (const char* shape :
         {"width=2/depth=1", "width=4/depth=2", "width=4/depth=8", "width=8/depth=2",
          "width=16/depth=2", "width=32/depth=2", "width=64/depth=2", "width=256/depth=2"}) {
      for (const char* rest : {"activation=sigmoid/optimizer=sgd/precision=fp32",
                               "activation=relu/optimizer=adam/precision=fp32",
                               "activation=tanh/optimizer=adam/precision=fp64"}) {
        cases.push_back(std::string(shape) + "/" + rest + "/seeds=" + seeds);
      }
    }
  }
  return cases;
}

void add_benchmarks(std::vector<std::string> cases) {
  const std::string peers_file = take_option(cases, "--for-peers=");
  for (const NamedBackend& device : available_backends()) {
    const Effort effort = device.name == "cuda" ? kGpuEffort : kCpuEffort;
    for (const std::string& text : cases.empty() ? standard_cases(device.name == "cuda") : cases) {
      const auto time_case = [=](benchmark::State& state) {
        if (!text.starts_with("peak="))
          return time_training(state, *device.backend, text, peers_file,
                               effort.seconds_per_iteration);
        time_peak(state, device.name == "cuda",
                  text == "peak=fp64" ? Precision::kFp64 : Precision::kFp32);
      };
      benchmark::RegisterBenchmark(("train/" + device.name + "/" + text).c_str(), time_case)
          ->UseManualTime()
          ->Iterations(text.starts_with("peak=") ? effort.peak_iterations : effort.iterations)
          ->Unit(benchmark::kMicrosecond);
    }
  }
}

}  // namespace
}  // namespace approxgap::benchmarks

int main(int argc, char** argv) {
  return approxgap::benchmarks::run_benchmarks(argc, argv, approxgap::benchmarks::add_benchmarks);
}
