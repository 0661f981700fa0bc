#include "host/train/grid.hpp"

#include <bit>
#include <numbers>

#include "host/data/samples.hpp"
#include "host/numerics/lattice.hpp"
#include "kernels/math/random.hpp"

namespace approxgap {

namespace {

using Axes = std::array<std::vector<double>, kMaxInputs>;

Axes lattice_of(const Grid& grid, const Domain& domain) {
  Axes axes;
  for (int axis = 0; axis < domain.box.dimensions; ++axis) axes[axis] = grid.nodes(domain, axis);
  return axes;
}

void append_rows(const Target& target, const Scaling& scaling, const TensorGrid& grid,
                 std::vector<double>& rows) {
  const std::vector<double> values = values_on(target, grid);
  grid.for_each([&](std::size_t index, const Point& point) {
    for (int axis = 0; axis < kMaxInputs && !grid.axes[axis].empty(); ++axis)
      rows.push_back(scaling.scaled_input(axis, point[axis]));
    rows.push_back(scaling.scaled_value(values[index]));
  });
}

// The golden ratio shifts each line along x into the widest gap that its neighbours leave.
void append_staggered(const Target& target, const Scaling& scaling, Grid grid,
                      std::vector<double>& rows) {
  const Domain domain = target.domain();
  const Axes axes = lattice_of(grid, domain);
  TensorGrid{{std::array{0.0}, axes[1], axes[2]}}.for_each(
      [&](std::size_t /*line*/, const Point& point) {
        TensorGrid line = TensorGrid::at(point, domain.box.dimensions);
        const std::vector<double> xs = grid.nodes(domain, 0);
        line.axes[0] = xs;
        append_rows(target, scaling, line, rows);
        grid.offset = std::fmod(grid.offset + std::numbers::phi, 1.0);
      });
}

// Seeds that share an offset share the draw.
void append_random(const Target& target, const Scaling& scaling, const Grid& grid,
                   std::vector<double>& rows) {
  const Box box = target.domain().box;
  std::uint64_t draws = 0;
  for (int left = grid.node_count(target.domain()); left > 0; --left) {
    Point point{};
    for (int axis = 0; axis < box.dimensions; ++axis) {
      point[axis] = box.inside(axis, random_uniform(std::bit_cast<std::uint64_t>(grid.offset),
                                                    RandomPurpose::kNodes, draws++));
    }
    append_rows(target, scaling, TensorGrid::at(point, box.dimensions), rows);
  }
}

void crowd_to_the_ends(Axes& axes, const Box& box) {
  for (int axis = 0; axis < box.dimensions; ++axis) {
    for (double& x : axes[axis]) {
      const double angle = std::numbers::pi / 2 * (x - box.lower[axis]) / box.width(axis);
      x = std::lerp(box.lower[axis], box.upper[axis], std::pow(std::sin(angle), 2));
    }
  }
}

void keep_share(std::vector<double>& rows, int row_length, double share) {
  auto kept = rows.begin();
  for (std::size_t row = 0; row * row_length < rows.size(); ++row) {
    if (!is_in_even_share(row, share)) continue;
    for (int k = 0; k < row_length; ++k) *kept++ = rows[row * row_length + k];
  }
  rows.erase(kept, rows.end());
}

std::vector<double> rows_of(const Target& target, Grid grid, const Scaling& scaling) {
  const Domain domain = target.domain();
  std::vector<double> rows;
  if (grid.sampling == Sampling::kAdaptive) {
    for (double& spacing : grid.spacing) spacing *= std::pow(2, 1.0 / domain.box.dimensions);
  }
  if (grid.sampling == Sampling::kRandom) {
    append_random(target, scaling, grid, rows);
  } else if (grid.sampling == Sampling::kStaggered || grid.sampling == Sampling::kAdaptive) {
    append_staggered(target, scaling, grid, rows);
  } else {
    Axes axes = lattice_of(grid, domain);
    if (grid.sampling == Sampling::kChebyshev) crowd_to_the_ends(axes, domain.box);
    append_rows(target, scaling, TensorGrid{{axes[0], axes[1], axes[2]}}, rows);
  }
  if (grid.subsample < 1) keep_share(rows, domain.box.dimensions + 1, grid.subsample);
  return rows;
}

std::vector<double> as_columns(int inputs, std::span<const double> rows,
                               const Dataset* before = nullptr) {
  std::vector<double> columns;
  columns.reserve(rows.size());
  for (int column = 0; column <= inputs; ++column) {
    if (before != nullptr) std::ranges::copy(before->column(column), std::back_inserter(columns));
    for (std::size_t k = column; k < rows.size(); k += inputs + 1) columns.push_back(rows[k]);
  }
  return columns;
}

}  // namespace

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
            .normalize = run.settings->flag("normalize"),
            .sampling = sampling_of(*run.settings),
            .subsample = subsample_of(*run.settings)};
  for (int axis = 0; axis < domain.box.dimensions; ++axis) {
    grid.spacing[axis] = spacing_of(*run.settings, domain, axis);
  }
  return grid;
}

std::vector<double> Grid::nodes(const Domain& domain, int axis) const {
  return lattice_nodes(domain.box.lower[axis], domain.box.upper[axis], spacing[axis],
                       domain.is_time(axis) ? 0 : offset);
}

int Grid::node_count(const Domain& domain) const {
  const Axes axes = lattice_of(*this, domain);
  return static_cast<int>(TensorGrid{{axes[0], axes[1], axes[2]}}.size());
}

Dataset sample_target(const Target& target, const Grid& grid, const Scaling& scaling) {
  const int inputs = target.domain().box.dimensions;
  const std::vector<double> columns = as_columns(inputs, rows_of(target, grid, scaling));
  return {inputs, columns};
}

Dataset take_nodes(const data::Samples& samples, const std::vector<bool>& kept, const Grid& grid,
                   const Scaling& scaling) {
  std::vector<double> rows;
  for (std::size_t node = 0; node < samples.size(); ++node) {
    if (!kept[node]) continue;
    for (int axis = 0; axis < samples.dimensions(); ++axis)
      rows.push_back(scaling.scaled_input(axis, samples.point(node)[axis]));
    rows.push_back(scaling.scaled_value(samples.values[node]));
  }
  if (grid.subsample < 1) keep_share(rows, samples.dimensions() + 1, grid.subsample);
  return {samples.dimensions(), as_columns(samples.dimensions(), rows)};
}

void append_rows(const Target& target, const Scaling& scaling, std::span<const Point> points,
                 std::vector<double>& rows) {
  const int inputs = target.domain().box.dimensions;
  for (const Point& point : points)
    append_rows(target, scaling, TensorGrid::at(point, inputs), rows);
}

Dataset with_rows(const Dataset& data, std::span<const double> rows) {
  return {data.inputs(), as_columns(data.inputs(), rows, &data)};
}

}  // namespace approxgap
