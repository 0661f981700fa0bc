#include "host/measure/cell.hpp"

#include "host/numerics/cell_nodes.hpp"

namespace approxgap {
namespace {

constexpr int kNodes = kTraceNodes;
constexpr int kMaxValues = kNodes * kNodes * kNodes;
using Rule = std::array<double, kNodes>;

constexpr Rule kWeights{11.0 / 420,  36.0 / 245, 125.0 / 588, 8.0 / 35,
                        125.0 / 588, 36.0 / 245, 11.0 / 420};

// Rules that give zero on polynomials up to degree 5 and 4. The first is the gap to the embedded
// Lobatto rule; the odd one guards against that gap vanishing by chance.
constexpr Rule kEvenNull{kWeights[0] - 1.0 / 12, kWeights[1], kWeights[2] - 5.0 / 12, kWeights[3],
                         kWeights[4] - 5.0 / 12, kWeights[5], kWeights[6] - 1.0 / 12};
constexpr Rule kOddNull{-0.028, 0.058787753826796275, -0.044721359549995794,
                        0,      0.044721359549995794, -0.058787753826796275,
                        0.028};

// The axes that a box has width along. Values come from lines along the first. Along the others,
// probes on the box's edges and through its middle look for features that lie between those lines.
struct LiveAxes {
  int count = 0;
  std::array<int, kMaxInputs> axes{};
  int lines = 1;

  explicit LiveAxes(const Box& box) {
    for (int axis = 0; axis < box.dimensions; ++axis) {
      if (box.width(axis) > 0) axes[count++] = axis;
    }
    for (int k = 1; k < count; ++k) lines *= kNodes;
  }

  [[nodiscard]] int edges() const { return (1 << count) / 2; }
  [[nodiscard]] int probes() const { return edges() + 1; }
};

// The segment along `along`; digits of `code` in base `base` say where it lies on the other axes.
template <class Fraction>
Segment segment_of(const Box& box, const LiveAxes& live, int along, int code, int base,
                   const Fraction& fraction_of_digit) {
  Segment segment{};
  std::ranges::copy(box.lower, segment.from);
  std::ranges::copy(box.upper, segment.to);
  for (int k = 0; k < live.count; ++k) {
    if (k == along) continue;
    const int axis = live.axes[k];
    segment.to[axis] = segment.from[axis] += fraction_of_digit(code % base) * box.width(axis);
    code /= base;
  }
  return segment;
}

// The product of the weights of a line's position across the other axes.
double line_weight(int line, int other_axes) {
  double weight = 1;
  for (int k = 0; k < other_axes; ++k, line /= kNodes) weight *= kWeights[line % kNodes];
  return weight;
}

double apply(const Rule& rule, const double* values, std::ptrdiff_t stride) {
  double sum = 0;
  for (int k = 0; k < kNodes; ++k) sum += rule[k] * values[k * stride];
  return sum;
}

// The rule's mean error along the live axis whose values lie `stride` apart.
double rule_error(const double* squares, const LiveAxes& live, int stride) {
  double error = 0;
  for (int line = 0; line < live.lines; ++line) {
    const double* first = squares + (line % stride + line / stride * stride * kNodes);
    error += line_weight(line, live.count - 1) *
             (std::abs(apply(kEvenNull, first, stride)) + std::abs(apply(kOddNull, first, stride)));
  }
  return error;
}

// What a feature between two nodes could add to the mean square. Its product with the residual
// has either sign and averages out over many cells, so it counts on a line alone, where far
// more digits are wanted.
double unseen_error(std::span<const Trace<double>> traces, const Cell& cell) {
  constexpr double kHuge = 1e200;  // also stands in for NaN
  double unseen_squared = 0;
  for (const Trace<double>& trace : traces) {
    unseen_squared += std::min(kHuge, trace.unseen_squared) / static_cast<double>(traces.size());
  }
  const double product = cell.box.dimensions == 1 ? 2 * cell.peak * std::sqrt(unseen_squared) : 0;
  return kWidestNodeGap * (unseen_squared + product);
}

// Nothing says which way it runs, so if it matters most the longest side is halved.
void add_unseen_jump(Cell& cell, double error, const Box& domain) {
  const auto share = [&](int axis) { return cell.box.width(axis) / domain.width(axis); };
  for (int axis = 0; axis < domain.dimensions && error > cell.error; ++axis) {
    if (share(axis) > share(cell.roughest_axis)) cell.roughest_axis = axis;
  }
  cell.error += error;
}

}  // namespace

void append_segments(const Box& box, std::vector<Segment>& segments) {
  const LiveAxes live(box);
  for (int line = 0; line < live.lines; ++line) {
    segments.push_back(segment_of(box, live, 0, line, kNodes, [](int k) { return trace_node(k); }));
  }
  for (int along = 1; along < live.count; ++along) {
    for (int edge = 0; edge < live.edges(); ++edge) {
      segments.push_back(segment_of(box, live, along, edge, 2, [](int end) { return end; }));
    }
    segments.push_back(segment_of(box, live, along, 0, 1, [](int /*digit*/) { return 0.5; }));
  }
}

std::size_t integrate_cell(Cell& cell, const Target& target, const Trace<double>* traces) {
  const Box& box = cell.box;
  const LiveAxes live(box);
  const CellNodes nodes(box);
  const TensorGrid grid = nodes.grid();
  double volume = cell.weight;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (box.width(axis) > 0) volume *= box.width(axis);
  }
  std::array<double, kMaxValues> values;
  target.sample(grid, std::span(values).first(grid.size()));

  const double jump = target.unseen_jump(box, std::span(values).first(grid.size()));

  cell.residual = cell.squares = cell.peak = 0;
  int peak_index = 0;
  for (int line = 0; line < live.lines; ++line) {
    double* row = &values[static_cast<std::size_t>(line) * kNodes];
    const double weight = volume * line_weight(line, live.count - 1);
    for (int k = 0; k < kNodes; ++k) {
      row[k] = traces[line].values[k] - row[k];
      if (std::abs(row[k]) > cell.peak) {
        cell.peak = std::abs(row[k]);
        peak_index = line * kNodes + k;
      }
    }
    cell.residual += weight * apply(kWeights, row, 1);
    for (int k = 0; k < kNodes; ++k) row[k] *= row[k];
    cell.squares += weight * apply(kWeights, row, 1);
  }

  cell.peak_at = box.lower;
  cell.error = 0;
  double roughest = -1;
  std::size_t used = 0;
  for (int k = 0, stride = 1; k < live.count; ++k, stride *= kNodes) {
    const int axis = live.axes[k];
    cell.peak_at[axis] = nodes.places[axis][peak_index / stride % kNodes];
    const std::span along(traces + used, k == 0 ? live.lines : live.probes());
    used += along.size();
    const double error =
        volume * (rule_error(values.data(), live, stride) + unseen_error(along, cell));
    cell.error += error;
    if (error > roughest) {
      roughest = error;
      cell.roughest_axis = axis;
    }
  }
  if (jump > 0)
    add_unseen_jump(cell, volume * kWidestNodeGap * jump * (jump + 2 * cell.peak),
                    target.domain().box);
  return used;
}

}  // namespace approxgap
