#include "host/train/thinning.hpp"

namespace approxgap {
namespace {

// For each of an axis's coordinates, the nearest point of the lattice, and the square of the
// distance in cells.
struct Nearest {
  std::size_t count = 0;
  std::vector<std::pair<std::size_t, double>> of_coordinate;
};

Nearest nearest_along(const std::vector<double>& xs, const Domain& domain, Grid grid, int axis) {
  // The spacing may have been typed to a few digits.
  const bool takes_all =
      domain.has_levels[axis] && grid.spacing[axis] < 1.01 * domain.file_spacing[axis];
  grid.spacing[axis] = std::max(grid.spacing[axis], domain.file_spacing[axis]);
  const std::vector<double> lattice = takes_all ? xs : grid.nodes(domain, axis);
  Nearest nearest{lattice.size(), {}};
  std::size_t point = 0;
  for (const double x : xs) {
    while (point + 1 < lattice.size() && lattice[point + 1] - x <= x - lattice[point]) ++point;
    // Rounding must not decide between two that are equally far: the lower wins.
    nearest.of_coordinate.emplace_back(
        point, std::pow((x - lattice[point]) / grid.spacing[axis] +
                            1e-4 * domain.file_spacing[axis] / grid.spacing[axis],
                        2));
  }
  return nearest;
}

}  // namespace

std::vector<bool> thin(const data::Samples& samples, const Domain& domain, const Grid& grid) {
  std::vector<Nearest> axes;
  std::size_t cells = 1;
  for (int axis = 0; axis < samples.dimensions(); ++axis)
    cells *=
        axes.emplace_back(nearest_along(samples.axes[axis].coordinates, domain, grid, axis)).count;

  std::vector<std::pair<double, std::ptrdiff_t>> best(cells, {HUGE_VAL, -1});
  for (std::ptrdiff_t node = 0; node < std::ssize(samples.places); ++node) {
    std::size_t cell = 0;
    double distance = 0;
    for (int axis = samples.dimensions() - 1; axis >= 0; --axis) {
      const auto [point, square] = axes[axis].of_coordinate[samples.places[node][axis]];
      cell = cell * axes[axis].count + point;
      distance += square;
    }
    best[cell] = std::min(best[cell], {distance, node});
  }
  std::vector<bool> kept(samples.size());
  for (const auto& [distance, node] : best) {
    if (node >= 0) kept[node] = true;
  }
  return kept;
}

}  // namespace approxgap
