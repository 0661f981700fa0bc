// The time to solve Burgers' equation to t = 1 at the default tolerance, self-check included.
#include "host/burgers/solver.hpp"

#include <benchmark/benchmark.h>

#include <numbers>

#include "benchmarks/harness.hpp"

namespace approxgap::benchmarks {
namespace {

void time_solver(benchmark::State& state, const burgers::Problem& problem) {
  burgers::SolveReport report;
  for ([[maybe_unused]] auto iteration : state) {
    report =
        burgers::solve_at(burgers::InitialData(problem), std::array{burgers::SpaceTime{0.5, 1}})
            .report;
  }
  state.counters["error_estimate"] = report.error_estimate;
  state.counters["steps"] = static_cast<double>(report.steps);
  state.counters["finest_grid"] = static_cast<double>(report.finest_grid);
}

void add_benchmarks(const std::vector<std::string>& arguments) {
  refuse_arguments(arguments);
  const std::vector<std::pair<const char*, burgers::Problem>> problems{
      {"solve/paper", {}},
      {"solve/basdevant", {1, 0.01 / std::numbers::pi, "-sin(pi*x)"}},
      {"solve/moving_shock", {1, 3e-3, "abs(x) < 0.3 ? 1 : 0"}}};
  for (const auto& [name, problem] : problems) {
    benchmark::RegisterBenchmark(name, time_solver, problem)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace
}  // namespace approxgap::benchmarks

int main(int argc, char** argv) {
  return approxgap::benchmarks::run_benchmarks(argc, argv, approxgap::benchmarks::add_benchmarks);
}
