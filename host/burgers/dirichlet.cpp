#include "host/burgers/dirichlet.hpp"

#include <fmt/format.h>

#include <numeric>

#include "host/burgers/adaptive_stepper.hpp"
#include "host/burgers/near_wall.hpp"
#include "host/common/bad_input.hpp"
#include "host/numerics/lattice.hpp"
#include "kernels/parallel.hpp"

namespace approxgap::burgers {
namespace {

constexpr double kMostRestarts = 20000;
constexpr double kProbes = 200;

Solution march(const InitialData& data, std::span<const SpaceTime> points, double stretch) {
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return points[index].t; });

  Solution solution{std::vector<double>(points.size()), {}};
  std::unique_ptr<InitialData> restarted;
  for (std::span<const std::size_t> rest = order;; ++solution.report.steps) {
    const InitialData& current = restarted ? *restarted : data;
    const double start = static_cast<double>(solution.report.steps) * stretch;
    const std::size_t count =
        std::ranges::upper_bound(rest, start + stretch, {},
                                 [&](std::size_t index) { return points[index].t; }) -
        rest.begin();
    parallel_for(count, [&](std::size_t k) {
      const auto [x, t] = points[rest[k]];
      solution.values[rest[k]] =
          t == 0 ? data.at(x) : cole_hopf_near_wall(current, x, std::max(t - start, 0.0));
    });
    rest = rest.subspan(count);
    if (rest.empty()) return solution;
    try {
      restarted = std::make_unique<InitialData>(
          data, [&](double x) { return cole_hopf_near_wall(current, x, stretch); });
    } catch (const std::length_error&) {
      refuse_viscosity(data.problem(), "rounding leaves the solution too rough to tabulate");
    }
  }
}

}  // namespace

Solution solve_with_ends(const InitialData& data, std::span<const SpaceTime> points) {
  const Problem& problem = data.problem();
  const double stretch = time_without_echo(data);
  double end = 0;
  for (const auto& [x, t] : points) {
    // Coordinates may have been stored in fp32.
    if (std::max(problem.x_min - x, x - problem.x_max) > 1e-6 * problem.period())
      throw BadInput(
          fmt::format("x = {} lies outside the ends, {} and {}", x, problem.x_min, problem.x_max));
    end = std::max(end, t);
  }
  check_resolvable(data, HUGE_VAL);
  if (end > kMostRestarts * stretch)
    throw BadInput(
        fmt::format("with Dirichlet ends this problem can be followed to t = {:.3g}, not {}",
                    kMostRestarts * stretch, end));

  Solution solution = march(data, points, stretch);
  std::vector<std::size_t> probed;
  std::vector<SpaceTime> probes;
  for (std::size_t k = 0; k < points.size(); ++k) {
    // Errors gather where the solution is steep.
    const bool is_steep =
        k > 0 && std::abs(solution.values[k] - solution.values[k - 1]) > 0.1 * data.amplitude();
    if (!is_in_even_share(k, kProbes / static_cast<double>(points.size())) &&
        !(is_steep && probes.size() < 10 * kProbes))
      continue;
    probed.push_back(k);
    probes.push_back(points[k]);
  }
  const Solution other =
      march(data, probes, std::min(stretch, std::max(end, kSpectralFrom)) * 0.71);
  double& estimate = solution.report.error_estimate;
  for (std::size_t k = 0; k < probes.size(); ++k) {
    const double gap = std::abs(other.values[k] - solution.values[probed[k]]);
    estimate = std::isnan(gap) ? HUGE_VAL : std::max(estimate, 3 * gap);
  }
  if (estimate > data.error_goal())
    refuse_viscosity(problem, fmt::format("rounding holds the error at {:.1e}", estimate));
  return solution;
}

}  // namespace approxgap::burgers
