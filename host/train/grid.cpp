#include "host/train/grid.hpp"

#include <bit>

#include "host/numerics/lattice.hpp"
#include "host/study/sweep_keys.hpp"

namespace approxgap {

double grid_offset(long long seed, long long offsets) {
  const auto bits = std::bit_width(static_cast<unsigned long long>(offsets - 1));
  long long to_skip = seed % offsets;
  for (long long counter = 0;; ++counter) {
    long long reversed = 0;
    for (int bit = 0; bit < static_cast<int>(bits); ++bit)
      reversed = 2 * reversed + (counter >> bit & 1);
    if (reversed < offsets && to_skip-- == 0) {
      return static_cast<double>(reversed) / static_cast<double>(offsets);
    }
  }
}

Grid Grid::of(const Run& run, const Domain& domain) {
  Grid grid{.offset = grid_offset(run.seed, run.settings->integer("offsets")),
            .normalize = run.settings->flag("normalize")};
  for (int axis = 0; axis < domain.box.dimensions; ++axis) {
    grid.spacing[axis] = spacing_of(*run.settings, domain, axis);
  }
  return grid;
}

std::vector<double> Grid::nodes(const Domain& domain, int axis) const {
  return lattice_nodes(domain.box.lower[axis], domain.box.upper[axis], spacing[axis],
                       domain.is_time(axis) ? 0 : offset);
}

Dataset sample_target(const Target& target, const Grid& grid, const Scaling& scaling) {
  const Domain domain = target.domain();
  const int inputs = domain.box.dimensions;
  std::array<std::vector<double>, kMaxInputs> nodes;
  TensorGrid points;
  for (int axis = 0; axis < inputs; ++axis)
    points.axes[axis] = nodes[axis] = grid.nodes(domain, axis);

  const std::size_t count = points.size();
  std::vector<double> columns((inputs + 1) * count);
  const std::span<double> values = std::span(columns).last(count);
  target.sample(points, values);
  points.for_each([&](std::size_t index, const Point& point) {
    for (int axis = 0; axis < inputs; ++axis) {
      columns[axis * count + index] = scaling.scaled_input(axis, point[axis]);
    }
    values[index] = scaling.scaled_value(values[index]);
  });
  return {inputs, columns};
}

}  // namespace approxgap
