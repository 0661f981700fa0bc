#include "host/train/level_sets.hpp"

#include <tuple>

namespace approxgap {
namespace {

constexpr double kNormalRadius = 0.15;
constexpr int kNodesForNormal = 8192;  // they are shuffled, so the first are a fair sample

double length_of(const Point& p) { return std::sqrt(p[0] * p[0] + p[1] * p[1] + p[2] * p[2]); }

Point difference(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

class LevelSet {
 public:
  LevelSet(const Dataset& data, const Box& box, double level)
      : data_(data), box_(box), level_(level) {}

  [[nodiscard]] Point place(int node) const {
    Point point{};
    for (int axis = 0; axis < data_.inputs(); ++axis) {
      point[axis] = 2 * (data_.column(axis)[node] - box_.middle(axis)) / box_.width(axis);
    }
    return point;
  }

  [[nodiscard]] int nearest_across(int from) const {
    const Point origin = place(from);
    int nearest = from;
    double least = std::numeric_limits<double>::infinity();
    for (int node = 0; node < data_.size(); ++node) {
      if (side(node) == side(from)) continue;
      const double distance = length_of(difference(place(node), origin));
      if (distance < least) std::tie(least, nearest) = std::pair(distance, node);
    }
    return nearest;
  }

  // From the centre of the nearby nodes on one side to that on the other. Two neighbours alone
  // would only give the lattice's axes.
  [[nodiscard]] Point direction(const Point& centre, double radius) const {
    std::array<Point, 2> sums{};
    std::array<double, 2> weights{};
    for (int node = 0; node < std::min(data_.size(), kNodesForNormal); ++node) {
      const Point offset = difference(place(node), centre);
      const double weight = std::exp(-std::pow(length_of(offset) / radius, 2));
      weights[side(node)] += weight;
      for (int axis = 0; axis < kMaxInputs; ++axis) sums[side(node)][axis] += weight * offset[axis];
    }
    Point result{};
    for (int axis = 0; axis < kMaxInputs; ++axis)
      result[axis] = sums[1][axis] / weights[1] - sums[0][axis] / weights[0];
    return result;
  }

 private:
  [[nodiscard]] int side(int node) const { return data_.values()[node] > level_ ? 1 : 0; }

  const Dataset& data_;
  const Box& box_;
  double level_;
};

}  // namespace

std::optional<Crossing> find_crossing(const Dataset& data, const Box& box, double fraction,
                                      int start) {
  const std::span<const double> values = data.values();
  const auto [lowest, highest] = std::ranges::minmax(values);
  const double level = std::lerp(lowest, highest, fraction);
  const LevelSet set(data, box, level);
  const int one = set.nearest_across(start);
  const int other = set.nearest_across(one);
  const Point step = difference(set.place(other), set.place(one));
  const double rise = values[other] - values[one];
  if (!(length_of(step) > 0)) return std::nullopt;

  Crossing crossing{set.place(one), {}, std::abs(rise) / (highest - lowest) / length_of(step)};
  for (int axis = 0; axis < kMaxInputs; ++axis)
    crossing.place[axis] += (level - values[one]) / rise * step[axis];
  Point normal = set.direction(crossing.place, std::max(kNormalRadius, length_of(step)));
  if (!(length_of(normal) > 0)) normal = step;
  for (int axis = 0; axis < kMaxInputs; ++axis)
    crossing.normal[axis] = normal[axis] / length_of(normal);
  return crossing;
}

}  // namespace approxgap
