#include "host/theory/reconstruction.hpp"

#include <numeric>
#include <set>

#include "host/numerics/gauss_rule.hpp"
#include "host/numerics/lattice.hpp"
#include "host/theory/best_partition.hpp"

namespace approxgap::theory {
namespace {

// Gauss's rule between an axis's edges, and between the ends of the target's pieces.
struct AxisRule {
  std::vector<double> points;
  std::vector<double> weights;
  std::vector<std::size_t> cells;  // between the edges
};

template <int kOrder>
AxisRule axis_rule(const Target& target, const Lattice& edges, std::size_t axis) {
  static_assert(kOrder % 2 == 0);
  if (axis >= edges.size()) return {{0}, {1}, {0}};
  const std::vector<double>& own = edges[axis];
  constexpr int kFewestPanels = 128;
  const std::vector<double> even =
      lattice_nodes(own.front(), own.back(), (own.back() - own.front()) / kFewestPanels);
  std::set<double> ends(own.begin(), own.end());
  ends.insert(even.begin(), even.end());
  for (const Box& piece : target.pieces()) ends.insert(piece.upper[axis]);

  AxisRule rule;
  std::size_t cell = 0;
  for (auto from = ends.begin(), to = std::next(from); to != ends.end(); from = to++) {
    if (*from >= own[cell + 1]) ++cell;
    for_each_gauss_node<kOrder>(std::midpoint(*from, *to), 0.5 * (*to - *from),
                                [&](double x, double weight) {
                                  rule.points.push_back(x);
                                  rule.weights.push_back(weight);
                                  rule.cells.push_back(cell);
                                });
  }
  return rule;
}

struct Sample {
  Point point;
  std::array<std::size_t, 2> cell;
  double weight;
  double value;
};

template <int kOrder, class Visit>
void for_each_sample(const Target& target, const Lattice& edges, const Visit& visit) {
  const AxisRule across = axis_rule<kOrder>(target, edges, 0);
  const AxisRule up = axis_rule<kOrder>(target, edges, 1);
  std::vector<double> values(across.points.size());
  for (std::size_t j = 0; j < up.points.size(); ++j) {
    target.sample({{across.points, std::span(&up.points[j], edges.size() - 1)}}, values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      visit(Sample{{across.points[i], up.points[j]},
                   {across.cells[i], up.cells[j]},
                   across.weights[i] * up.weights[j],
                   values[i]});
    }
  }
}

template <class Fit>
QuadratureResult error_of(const Target& target, const Lattice& edges, const Fit& fit) {
  const auto by_order = [&]<int kOrder>() {
    double squares = 0;
    for_each_sample<kOrder>(target, edges, [&](const Sample& sample) {
      squares += sample.weight * std::pow(fit(sample) - sample.value, 2);
    });
    return std::sqrt(squares);
  };
  const double error = by_order.template operator()<6>();
  return {error, std::abs(error - by_order.template operator()<4>())};
}

struct CellSums {
  double area = 0;
  double values = 0;
  double squares = 0;
};

std::vector<CellSums> sums_by_cell(const Target& target, const Lattice& edges) {
  std::vector<CellSums> sums(edges[0].size() * (edges.size() > 1 ? edges[1].size() : 1));
  for_each_sample<6>(target, edges, [&](const Sample& sample) {
    CellSums& own = sums[sample.cell[1] * edges[0].size() + sample.cell[0]];
    own.area += sample.weight;
    own.values += sample.weight * sample.value;
    own.squares += sample.weight * sample.value * sample.value;
  });
  return sums;
}

}  // namespace

QuadratureResult linear_interpolation_error(const Target& target, const Lattice& nodes) {
  TensorGrid grid;
  std::ranges::copy(nodes, grid.axes.begin());
  const std::vector<double> values = values_on(target, grid);
  return error_of(target, nodes, [&](const Sample& sample) {
    const auto share = [&](int axis) {
      const double* const ends = &nodes[axis][sample.cell[axis]];
      return (sample.point[axis] - ends[0]) / (ends[1] - ends[0]);
    };
    const auto along_row = [&](std::size_t row) {
      const double* const ends = &values[row * nodes[0].size() + sample.cell[0]];
      return ends[0] + share(0) * (ends[1] - ends[0]);
    };
    const double below = along_row(sample.cell[1]);
    return nodes.size() == 1 ? below : below + share(1) * (along_row(sample.cell[1] + 1) - below);
  });
}

double mean_interpolation_error(const Target& target, double dx) {
  constexpr double kShifts = 16;
  const Box box = target.domain().box;
  double squares = 0;
  for (int shift = 0; shift < kShifts; ++shift) {
    const Lattice nodes{lattice_nodes(box.lower[0], box.upper[0], dx, shift / kShifts)};
    squares += std::pow(linear_interpolation_error(target, nodes).value, 2);
  }
  return std::sqrt(squares / kShifts);
}

QuadratureResult nearest_node_error(const Target& target, const std::vector<double>& nodes) {
  const std::vector<double> values = values_on(target, {{nodes}});
  std::vector<double> edges(nodes.size());
  std::adjacent_difference(nodes.begin(), nodes.end(), edges.begin(),
                           [](double a, double b) { return 0.5 * (a + b); });
  edges.push_back(nodes.back());
  return error_of(target, {edges}, [&](const Sample& sample) { return values[sample.cell[0]]; });
}

QuadratureResult cell_average_error(const Target& target, const Lattice& edges) {
  const std::vector<CellSums> sums = sums_by_cell(target, edges);
  return error_of(target, edges, [&](const Sample& sample) {
    const CellSums& own = sums[sample.cell[1] * edges[0].size() + sample.cell[0]];
    return own.values / own.area;
  });
}

std::vector<double> best_threshold_errors(const Target& target, int most) {
  constexpr int kCells = 4096;
  const Box box = target.domain().box;
  const std::vector<CellSums> sums =
      sums_by_cell(target, {lattice_nodes(box.lower[0], box.upper[0], box.width(0) / kCells)});
  std::vector<CellSums> before(1);
  for (const CellSums& cell : sums) {
    const CellSums last = before.back();
    before.push_back(
        {last.area + cell.area, last.values + cell.values, last.squares + cell.squares});
  }
  std::vector<double> errors = best_partitions(kCells, most + 1, [&](int from, int to) {
    const double sum = before[to].values - before[from].values;
    const double cost = before[to].squares - before[from].squares -
                        sum * sum / (before[to].area - before[from].area);
    return std::array{cost, cost};
  });
  errors.erase(errors.begin());
  for (double& error : errors) error = std::sqrt(error);
  return errors;
}

}  // namespace approxgap::theory
