#include "host/burgers/solver.hpp"

#include <fmt/format.h>

#include <numbers>
#include <numeric>

#include "host/burgers/adaptive_stepper.hpp"
#include "host/burgers/cole_hopf.hpp"
#include "host/burgers/dirichlet.hpp"
#include "kernels/parallel.hpp"

namespace approxgap::burgers {
namespace {

constexpr std::size_t kSlabSteps = 256;
constexpr std::size_t kSlabValues = 4 << 20;
constexpr std::size_t kStepsPerProbe = 32;
constexpr int kAttempts = 3;

// Grid points times steps: some minutes of work.
constexpr double kMaxWork = 1e10;

// Where a difference of this order is largest, in cells.
double roughest_place(std::vector<double> values, int order) {
  for (int k = 0; k < order; ++k) {
    const double last = values.back();
    std::adjacent_difference(values.begin(), values.end(), values.begin());
    values.front() -= last;
  }
  const auto largest =
      std::ranges::max_element(values, {}, [](double value) { return std::abs(value); });
  return static_cast<double>(largest - values.begin()) - 0.5 * order;
}

// The largest gap to the exact solution between two snapshots. Errors gather at the steepest
// front and at the sharpest bend; one more place moves from probe to probe.
double probe_error(const InitialData& data, const History& history, std::size_t index) {
  const Snapshot& snapshot = history.snapshots()[index];
  const auto cells = static_cast<double>(snapshot.values.size());
  const double front = roughest_place(snapshot.values, 1);
  const double bend = roughest_place(snapshot.values, 4);
  const double elsewhere = cells * std::fmod(1e6 * snapshot.time, 1.0);
  const double t = 0.5 * (snapshot.time + history.snapshots()[index + 1].time);
  double error = 0;
  for (const double place : {front, front + 2.3, bend, bend - 3.1, elsewhere}) {
    const double x =
        data.comoving(data.problem().x_min + data.problem().period() * place / cells, 0);
    const double gap = std::abs(history.at_comoving(x, t) - cole_hopf_comoving(data, x, t));
    error = std::max(error, gap);
    if (std::isnan(gap)) return std::numeric_limits<double>::infinity();
  }
  return error;
}

double estimate_error(const InitialData& data, const History& history) {
  const std::size_t last = history.snapshots().size() - History::kMargin - 1;
  std::vector<double> errors((last - (History::kMargin - 1)) / kStepsPerProbe + 1);
  parallel_for(errors.size(), [&](std::size_t k) {
    errors[k] = probe_error(data, history, last - k * kStepsPerProbe);
  });
  constexpr double kBetweenProbes = 3;
  return kBetweenProbes * std::ranges::max(errors);
}

// Stops at the first slab that misses the problem's goal.
SolveReport attempt(const InitialData& data, double end_time, double aim,
                    const std::function<void(const Slab&)>& consume) {
  AdaptiveStepper stepper(data, aim);
  History history(data);
  SolveReport report;
  double work = 0;
  for (double covered = kSpectralFrom;;) {
    history.add(stepper.advance());
    const std::size_t grid = history.snapshots().back().values.size();
    report.finest_grid = std::max(report.finest_grid, grid);
    ++report.steps;
    work += static_cast<double>(grid);
    if (work > kMaxWork) {
      refuse_viscosity(data.problem(), fmt::format("{} steps only reached t = {:.3g}", report.steps,
                                                   history.end()));
    }
    const std::size_t held = history.snapshots().size();
    if (held < 2 * History::kMargin || history.end() <= covered) continue;
    const bool finished = history.end() >= end_time;
    if (!finished && held < kSlabSteps && history.stored_values() < kSlabValues) continue;

    report.error_estimate = std::max(report.error_estimate, estimate_error(data, history));
    if (report.error_estimate > data.error_goal()) return report;
    consume({history, covered, std::min(history.end(), end_time)});
    if (finished) return report;
    covered = history.end();
    history.forget_past();
  }
}

}  // namespace

void check_resolvable(const InitialData& data, double end_time) {
  const Problem& problem = data.problem();
  if (end_time < std::max(data.breaking_time(), kSpectralFrom)) return;
  // A shock between -a and a is a tanh(mu a x / (2 nu)); its modes fall as exp(-pi nu k / (mu a)).
  const double speed = std::abs(problem.mu) *
                       (problem.ends ? data.amplitude() : 0.5 * (data.highest() - data.lowest()));
  const double wavenumber = -std::log(problem.tolerance) * speed / (std::numbers::pi * problem.nu);
  const double points = 3 * wavenumber * problem.period() / (2 * std::numbers::pi);
  if (points > kLargestGrid) {
    refuse_viscosity(
        problem, fmt::format("a shock {:.1e} wide needs about {:.2g} grid points, and the limit is "
                             "{}, which allows nu down to about {:.1e}",
                             4 * problem.nu / speed, points, kLargestGrid,
                             1.2 * problem.nu * points / kLargestGrid));
  }
}

SolveReport solve(const InitialData& data, double end_time,
                  const std::function<void(const Slab&)>& consume) {
  check_resolvable(data, end_time);
  double aim = data.error_goal();
  SolveReport report;
  for (int tries = 0; tries < kAttempts; ++tries) {
    report = attempt(data, end_time, aim, consume);
    if (report.error_estimate <= data.error_goal()) return report;
    aim /= 10;
  }
  refuse_viscosity(data.problem(),
                   fmt::format("rounding holds the error at {:.1e}", report.error_estimate));
}

Solution solve_at(const InitialData& data, std::span<const SpaceTime> points) {
  if (data.problem().ends) return solve_with_ends(data, points);
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  const auto time_of = [&](std::size_t index) { return points[index].t; };
  std::ranges::stable_sort(order, {}, time_of);

  Solution solution{std::vector<double>(points.size()), {}};
  const auto fill = [&](auto first, auto end, const auto& value_at) {
    const std::span<const std::size_t> indices(first, end);
    constexpr std::size_t kBlock = 256;
    parallel_for(ceil_div(indices.size(), kBlock), [&](std::size_t block) {
      for (std::size_t k = block * kBlock; k < std::min(indices.size(), (block + 1) * kBlock);
           ++k) {
        solution.values[indices[k]] = value_at(points[indices[k]]);
      }
    });
  };
  const auto first_from = [&](double t) { return std::ranges::lower_bound(order, t, {}, time_of); };

  if (first_from(kSpectralFrom) != order.end()) {
    solution.report = solve(data, time_of(order.back()), [&](const Slab& slab) {
      fill(first_from(slab.from), std::ranges::upper_bound(order, slab.to, {}, time_of),
           [&](const SpaceTime& point) { return slab.history.at(point.x, point.t); });
    });
  }
  fill(order.begin(), first_from(kSpectralFrom),
       [&](const SpaceTime& point) { return cole_hopf(data, point.x, point.t); });
  return solution;
}

}  // namespace approxgap::burgers
