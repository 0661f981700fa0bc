#include "host/data/samples.hpp"

#include <fmt/format.h>

#include <numeric>

#include "host/common/text.hpp"

namespace approxgap::data {
namespace {

template <class T>
std::string hash_of(const std::vector<T>& values) {
  return hash_text({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

std::string describe_axis(const SampleAxis& axis, bool has_spacing) {
  const std::vector<double>& xs = axis.coordinates;
  if (xs.size() == 1) return fmt::format("{} = {:.6g}", kRoleNames[axis.role], xs[0]);
  std::string range =
      fmt::format("{} from {:.6g} to {:.6g}", kRoleNames[axis.role], xs.front(), xs.back());
  if (!has_spacing) return range;
  std::vector<double> gaps(xs.size());
  std::adjacent_difference(xs.begin(), xs.end(), gaps.begin());
  const auto [least, most] = std::ranges::minmax(std::span(gaps).subspan(1));
  if (most > 1.01 * least)
    return fmt::format("{} in steps of {:.3g} to {:.3g}", range, least, most);
  return fmt::format("{} in steps of {:.4g}", range,
                     (xs.back() - xs.front()) / static_cast<double>(xs.size() - 1));
}

}  // namespace

bool Samples::is_lattice() const {
  double nodes = 1;
  for (const SampleAxis& axis : axes) nodes *= static_cast<double>(axis.coordinates.size());
  return nodes == static_cast<double>(size());
}

const SampleAxis* Samples::find(Role role) const {
  const auto found = std::ranges::find(axes, role, &SampleAxis::role);
  return found == axes.end() ? nullptr : &*found;
}

Point Samples::point(std::size_t node) const {
  Point point{};
  for (int axis = 0; axis < dimensions(); ++axis)
    point[axis] = axes[axis].coordinates[places[node][axis]];
  return point;
}

Box Samples::box() const {
  Box box{dimensions()};
  for (int axis = 0; axis < dimensions(); ++axis) {
    box.lower[axis] = axes[axis].coordinates.front();
    box.upper[axis] = axes[axis].coordinates.back();
  }
  return box;
}

Samples Samples::level(int axis, int index) const {
  Rows rows{{}, std::vector<std::vector<double>>(axes.size()), {}, {}};
  for (const SampleAxis& each : axes) rows.roles.push_back(each.role);
  for (std::size_t node = 0; node < size(); ++node) {
    if (places[node][axis] != index) continue;
    for (int k = 0; k < dimensions(); ++k)
      rows.coordinates[k].push_back(axes[k].coordinates[places[node][k]]);
    rows.values.push_back(values[node]);
  }
  Samples result = arrange(rows, true);
  result.source = source;
  return result;
}

void Samples::drop_constant_axes() {
  for (int axis = dimensions() - 1; axis >= 0; --axis) {
    if (axes[axis].coordinates.size() > 1) continue;
    axes.erase(axes.begin() + axis);
    for (Place& place : places)
      std::rotate(place.begin() + axis, place.begin() + axis + 1, place.end());
  }
}

std::string Samples::digest() const {
  std::string parts = hash_of(values) + hash_of(places);
  for (const SampleAxis& axis : axes) parts += kRoleNames[axis.role] + hash_of(axis.coordinates);
  return hash_text(parts);
}

std::string Samples::describe() const {
  std::vector<std::size_t> counts;
  std::vector<std::string> ranges;
  for (const SampleAxis& axis : axes) {
    counts.push_back(axis.coordinates.size());
    ranges.push_back(describe_axis(axis, is_lattice()));
  }
  const auto [lowest, highest] = std::ranges::minmax(values);
  return fmt::format("{}: {}; values from {:.6g} to {:.6g}",
                     is_lattice() ? fmt::format("a grid of {} nodes", fmt::join(counts, " x "))
                                  : fmt::format("{} scattered nodes", size()),
                     fmt::join(ranges, ", "), lowest, highest);
}

}  // namespace approxgap::data
