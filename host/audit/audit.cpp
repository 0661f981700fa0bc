#include "host/audit/audit.hpp"

#include <boost/math/tools/minima.hpp>
#include <numeric>

#include "host/burgers/cole_hopf.hpp"
#include "host/common/bad_input.hpp"
#include "host/numerics/lattice.hpp"
#include "kernels/parallel.hpp"

namespace approxgap {
namespace {

using burgers::InitialData;
using Nodes = std::vector<std::size_t>;

// Quadrature is more accurate than the spectral solver, but slower for each node.
constexpr std::size_t kMostByQuadrature = 60000;
constexpr double kNodesForViscosity = 600;
constexpr double kFarBetter = 4;

burgers::Solution exact_at(const data::Samples& samples, const Nodes& nodes,
                           const InitialData& data) {
  std::vector<burgers::SpaceTime> points;
  for (const std::size_t node : nodes)
    points.push_back({samples.point(node)[0], samples.point(node)[1]});
  if (data.problem().ends || points.size() > kMostByQuadrature)
    return burgers::solve_at(data, points);
  burgers::Solution solution{std::vector<double>(points.size()),
                             {.error_estimate = data.quadrature_noise()}};
  parallel_for(points.size(), [&](std::size_t k) {
    solution.values[k] = burgers::cole_hopf(data, points[k].x, points[k].t);
  });
  return solution;
}

double relative_error(const data::Samples& samples, const Nodes& nodes,
                      std::span<const double> exact) {
  double squares = 0;
  double norm = 0;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    squares += std::pow(samples.values[nodes[k]] - exact[k], 2);
    norm += exact[k] * exact[k];
  }
  return squares == 0 ? 0 : std::sqrt(squares / norm);
}

double error_on(const data::Samples& samples, const Nodes& nodes, const burgers::Problem& problem) {
  return relative_error(samples, nodes, exact_at(samples, nodes, InitialData(problem)).values);
}

// On an even spread of the nodes and on the worst ones, since few may lie in a shock.
std::optional<OtherViscosity> find_other_viscosity(const data::Samples& samples, const Audit& audit,
                                                   Nodes nodes) {
  const auto worst = nodes.begin() + std::min<std::ptrdiff_t>(100, std::ssize(nodes));
  std::ranges::partial_sort(nodes, worst, std::greater(),
                            [&](std::size_t node) { return std::abs(audit.errors[node]); });
  nodes.erase(worst, nodes.end());
  for (std::size_t node = 0; node < samples.size(); ++node) {
    if (is_in_even_share(node, kNodesForViscosity / static_cast<double>(samples.size())))
      nodes.push_back(node);
  }
  const auto error_with = [&](double log_factor) {
    burgers::Problem problem = audit.problem;
    problem.nu *= std::exp(log_factor);
    try {
      return error_on(samples, nodes, problem);
    } catch (const BadInput&) {
      return 1e100;  // past the solver's limits
    }
  };
  constexpr double kStep = 0.8;
  double best = 0;
  const double as_given = error_with(0);
  double least = as_given;
  for (const double step : {kStep, -kStep}) {
    for (int count = 0; count < 9; ++count) {
      const double error = error_with(best + step);
      if (!(error < least)) break;
      std::tie(best, least) = std::pair(best + step, error);
    }
  }
  std::uintmax_t most_steps = 25;
  const auto [log_factor, square] =
      boost::math::tools::brent_find_minima([&](double at) { return std::pow(error_with(at), 2); },
                                            best - kStep, best + kStep, 20, most_steps);
  if (!(kFarBetter * std::sqrt(square) < as_given) || std::abs(log_factor) < 1e-3)
    return std::nullopt;
  return OtherViscosity{audit.problem.nu * std::exp(log_factor), std::sqrt(square), as_given};
}

}  // namespace

double early_error(const data::Samples& samples, const burgers::Problem& problem) {
  const std::size_t fewest = samples.is_lattice() ? 0 : 20;
  Nodes nodes;
  for (std::size_t node = 0;
       node < samples.size() && (samples.places[node][1] == 0 || node < fewest); ++node) {
    // At the seam, files differ in which side's value they give.
    if (const double x = samples.point(node)[0]; x > problem.x_min && x < problem.x_max)
      nodes.push_back(node);
  }
  return nodes.empty() ? HUGE_VAL : error_on(samples, nodes, problem);
}

Audit audit_data(const data::Samples& samples, const burgers::Problem& problem) {
  Nodes nodes(samples.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  const InitialData data(problem);
  burgers::Solution exact = exact_at(samples, nodes, data);
  Audit audit{.problem = problem,
              .errors = {},
              .reference_error = exact.report.error_estimate,
              .start_error = {},
              .other_viscosity = {}};
  for (const std::size_t node : nodes) {
    audit.errors.push_back(samples.values[node] - exact.values[node]);
    audit.rms_error +=
        audit.errors.back() * audit.errors.back() / static_cast<double>(nodes.size());
    if (std::abs(audit.errors.back()) > audit.max_error()) audit.worst_node = node;
  }
  audit.rms_error = std::sqrt(audit.rms_error);
  audit.rel_l2_error = relative_error(samples, nodes, exact.values);
  if (samples.axes[1].coordinates.front() == 0) audit.start_error = early_error(samples, problem);
  if (audit.rel_l2_error > 1e-6)
    audit.other_viscosity = find_other_viscosity(samples, audit, nodes);
  return audit;
}

}  // namespace approxgap
