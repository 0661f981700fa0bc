#include <fmt/format.h>

#include "host/burgers/solver.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/table_output.hpp"
#include "host/common/bad_input.hpp"
#include "host/data/data_file.hpp"
#include "host/numerics/lattice.hpp"

namespace approxgap::cli {
namespace {

constexpr double kMaxGridPoints = 1e8;

void check_grid(const BurgersOptions& options, const burgers::Problem& problem) {
  for (const auto& [name, value] : {std::pair{"--dx", options.dx}, {"--dt", options.dt}}) {
    if (!(value > 0 && std::isfinite(value)))
      throw BadInput(fmt::format("{} must be positive, not {}", name, value));
  }
  if (!(options.t_max >= 0 && options.t_max <= burgers::kLatestTime))
    throw BadInput(
        fmt::format("--t-max must be from 0 to {}, not {}", burgers::kLatestTime, options.t_max));
  const double along_x = options.nx > 0 ? options.nx : problem.period() / options.dx + 1;
  const double count = along_x * (options.t_max / options.dt + 1);
  if (count > kMaxGridPoints) {
    throw BadInput(fmt::format(
        "{} and --dt {} give {:.2g} points, and the limit is {}",
        options.nx > 0 ? fmt::format("--nx {}", options.nx) : fmt::format("--dx {}", options.dx),
        options.dt, count, kMaxGridPoints));
  }
}

std::vector<double> nodes_along_x(const BurgersOptions& options, const burgers::Problem& problem) {
  if (options.cell_centres)
    return Box::interval(problem.x_min, problem.x_max).cell_centres(0, options.nx);
  return lattice_nodes(problem.x_min, problem.x_max,
                       options.nx > 0 ? problem.period() / (options.nx - 1) : options.dx);
}

data::Rows grid_points(const std::vector<double>& xs, const std::vector<double>& ts) {
  data::Rows rows{{data::kX, data::kT}, {{}, {}}, {}, {}};
  for (const double t : ts) {
    rows.coordinates[0].insert(rows.coordinates[0].end(), xs.begin(), xs.end());
    rows.coordinates[1].insert(rows.coordinates[1].end(), xs.size(), t);
  }
  return rows;
}

void solve(const burgers::InitialData& data, const BurgersOptions& options, data::Rows& rows) {
  std::vector<burgers::SpaceTime> points;
  for (std::size_t k = 0; k < rows.coordinates[0].size(); ++k) {
    const double t =
        points.emplace_back(burgers::SpaceTime{rows.coordinates[0][k], rows.coordinates[1][k]}).t;
    if (t < 0 || t > burgers::kLatestTime)
      throw BadInput(fmt::format("{}: {}: t must be from 0 to {}, not {}", options.points,
                                 rows.name_row(k), burgers::kLatestTime, t));
  }
  burgers::Solution solution = burgers::solve_at(data, points);
  rows.values = std::move(solution.values);
  const burgers::SolveReport& report = solution.report;
  if (const auto& ends = data.problem().ends) {
    fmt::print(stderr, "Error estimate {:.1e}, with u held at {:.6g} and {:.6g}\n",
               report.error_estimate, (*ends)[0], (*ends)[1]);
  } else if (report.steps == 0) {
    fmt::print(stderr, "All times are before {}: the values are Cole-Hopf quadrature\n",
               burgers::kSpectralFrom);
  } else {
    fmt::print(stderr, "Error estimate {:.1e}, from {} steps on up to {} grid points\n",
               report.error_estimate, report.steps, report.finest_grid);
  }
}

}  // namespace

int solve_burgers(const BurgersOptions& options) {
  check_table_path(options.out);
  const burgers::InitialData data(problem_of(options.problem));
  if (!options.points.empty()) {
    data::Rows rows = data::read_points(options.points, {data::kX, data::kT});
    solve(data, options, rows);
    write_table(options.out, rows);
    return 0;
  }
  check_grid(options, data.problem());
  const std::vector<double> xs = nodes_along_x(options, data.problem());
  data::Rows rows = grid_points(xs, lattice_nodes(0, options.t_max, options.dt));
  solve(data, options, rows);
  write_grid(options.out, rows, xs.size());
  return 0;
}

}  // namespace approxgap::cli
