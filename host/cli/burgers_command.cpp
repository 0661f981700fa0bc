#include <fmt/format.h>

#include <iostream>

#include "host/burgers/solver.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/points_file.hpp"
#include "host/common/bad_input.hpp"
#include "host/common/files.hpp"
#include "host/common/text.hpp"
#include "host/numerics/lattice.hpp"

namespace approxgap::cli {
namespace {

using burgers::SpaceTime;

constexpr double kMaxGridPoints = 1e8;

std::vector<SpaceTime> grid_points(const BurgersOptions& options) {
  for (const auto& [name, value] : {std::pair{"--dx", options.dx}, {"--dt", options.dt}}) {
    if (!(value > 0 && std::isfinite(value)))
      throw BadInput(fmt::format("{} must be positive, not {}", name, value));
  }
  if (!(options.t_max >= 0 && options.t_max <= burgers::kLatestTime)) {
    throw BadInput(
        fmt::format("--t-max must be from 0 to {}, not {}", burgers::kLatestTime, options.t_max));
  }
  const double count =
      (options.problem.period() / options.dx + 1) * (options.t_max / options.dt + 1);
  if (count > kMaxGridPoints) {
    throw BadInput(fmt::format("--dx {} and --dt {} give {:.2g} points, and the limit is {}",
                               options.dx, options.dt, count, kMaxGridPoints));
  }
  const std::vector<double> xs =
      lattice_nodes(options.problem.x_min, options.problem.x_max, options.dx);
  std::vector<SpaceTime> points;
  for (const double t : lattice_nodes(0, options.t_max, options.dt)) {
    for (const double x : xs) points.push_back({x, t});
  }
  return points;
}

void check_output(const std::string& out) {
  check_output_path(out);
  const std::string extension = lower_case(std::filesystem::path(out).extension().string());
  for (const char* binary : {".npy", ".npz", ".mat", ".h5", ".hdf5", ".json", ".xlsx"}) {
    if (extension == binary)
      throw BadInput(fmt::format("--out writes comma-separated text, not {}", extension));
  }
}

void write_table(std::ostream& out, std::span<const SpaceTime> points,
                 std::span<const double> values) {
  out << "x,t,u\n";
  fmt::memory_buffer row;
  for (std::size_t k = 0; k < points.size(); ++k) {
    row.clear();
    fmt::format_to(std::back_inserter(row), "{},{},{}\n", points[k].x, points[k].t, values[k]);
    out.write(row.data(), static_cast<std::streamsize>(row.size()));
  }
}

}  // namespace

int solve_burgers(const BurgersOptions& options) {
  const burgers::InitialData data(options.problem);
  if (!options.out.empty()) check_output(options.out);
  const std::vector<SpaceTime> points =
      options.points.empty() ? grid_points(options) : read_points(options.points);

  const burgers::Solution solution = burgers::solve_at(data, points);
  const auto write = [&](std::ostream& out) { write_table(out, points, solution.values); };
  if (options.out.empty()) {
    write(std::cout);
  } else {
    publish_stream(options.out, write);
  }
  const burgers::SolveReport& report = solution.report;
  if (report.steps == 0) {
    fmt::print(stderr, "All times are before {}: the values are Cole-Hopf quadrature\n",
               burgers::kSpectralFrom);
  } else {
    fmt::print(stderr, "Error estimate {:.1e}, from {} steps on up to {} grid points\n",
               report.error_estimate, report.steps, report.finest_grid);
  }
  return 0;
}

}  // namespace approxgap::cli
