// Puts rows of coordinates and values into the one order of Samples, and checks them.
#include <fmt/format.h>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "host/common/bad_input.hpp"
#include "host/data/samples.hpp"
#include "kernels/parallel.hpp"

namespace approxgap::data {
namespace {

// Of an axis's length. Closer coordinates are one, rounded in two ways.
constexpr double kSameCoordinate = 1e-12;

// Fills `distinct` with the column's values in order, and gives each row's index into it.
std::vector<int> index_column(const std::vector<double>& column, std::vector<double>& distinct) {
  std::vector<std::pair<double, int>> sorted(column.size());
  for (std::size_t row = 0; row < column.size(); ++row)
    sorted[row] = {column[row] + 0.0, row};  // -0 becomes 0
  boost::sort::pdqsort_branchless(sorted.begin(), sorted.end(),
                                  [](const auto& a, const auto& b) { return a.first < b.first; });
  const double same = kSameCoordinate * (sorted.back().first - sorted.front().first);
  std::vector<int> indices(column.size());
  for (const auto& [x, row] : sorted) {
    if (distinct.empty() || x - distinct.back() > same) distinct.push_back(x);
    indices[row] = static_cast<int>(distinct.size()) - 1;
  }
  return indices;
}

template <class CoordinateOf>
std::string describe_point(const Rows& rows, const CoordinateOf& coordinate_of) {
  std::vector<std::string> parts;
  for (std::size_t axis = 0; axis < rows.roles.size(); ++axis)
    parts.push_back(fmt::format("{} = {:.10g}", kRoleNames[rows.roles[axis]], coordinate_of(axis)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe_row(const Rows& rows, std::size_t row) {
  return describe_point(rows, [&](std::size_t axis) { return rows.coordinates[axis][row]; });
}

// Whole rows missing would make scattered data of a file that was cut short.
void check_no_holes(const Rows& rows, const Samples& samples) {
  double nodes = 1;
  double fewest = std::numeric_limits<double>::infinity();
  for (const SampleAxis& axis : samples.axes) {
    nodes *= static_cast<double>(axis.coordinates.size());
    if (axis.coordinates.size() > 1)
      fewest = std::min(fewest, static_cast<double>(axis.coordinates.size()));
  }
  const double missing = nodes - static_cast<double>(samples.size());
  if (missing == 0 || (missing >= nodes / fewest && missing > 0.05 * nodes)) return;
  Place expected{};
  for (std::size_t node = 0; node < samples.size() && samples.places[node] == expected; ++node) {
    for (std::size_t axis = 0; ++expected[axis] == std::ssize(samples.axes[axis].coordinates);)
      expected[axis++] = 0;
  }
  throw BadInput(
      fmt::format("the grid lacks {} of its {} nodes, first at {}. Is the file cut short? If the "
                  "holes are meant, set 'scattered'",
                  missing, nodes, describe_point(rows, [&](std::size_t axis) {
                    return samples.axes[axis].coordinates[expected[axis]];
                  })));
}

}  // namespace

void check_finite(const Rows& rows) {
  for (std::size_t k = 0; k <= rows.roles.size(); ++k) {
    const std::vector<double>& column = k < rows.roles.size() ? rows.coordinates[k] : rows.values;
    const auto bad =
        std::ranges::find_if(column, [](double value) { return !(std::abs(value) <= 1e100); });
    if (bad == column.end()) continue;
    const std::size_t row = bad - column.begin();
    throw BadInput(fmt::format("{}: {} is {}, at {}", rows.name_row(row),
                               k < rows.roles.size() ? kRoleNames[rows.roles[k]] : "the value",
                               *bad, describe_row(rows, row)));
  }
}

Samples arrange(const Rows& rows, bool scattered) {
  check_finite(rows);
  Samples samples;
  std::vector<std::pair<Place, int>> order(rows.values.size());
  for (const Role role : rows.roles) samples.axes.push_back({role, {}});
  std::vector<std::vector<int>> indices(rows.roles.size());
  parallel_for(indices.size(), [&](std::size_t axis) {
    indices[axis] = index_column(rows.coordinates[axis], samples.axes[axis].coordinates);
  });
  for (std::size_t row = 0; row < order.size(); ++row) {
    for (std::size_t axis = 0; axis < indices.size(); ++axis)
      order[row].first[axis] = indices[axis][row];
    order[row].second = static_cast<int>(row);
  }
  const auto key = [](const std::pair<Place, int>& entry) {
    const auto& [place, row] = entry;
    return std::tuple(std::int64_t{place[3]} << 32 | place[2],
                      std::int64_t{place[1]} << 32 | place[0], row);
  };
  boost::sort::pdqsort_branchless(order.begin(), order.end(),
                                  [&](const auto& a, const auto& b) { return key(a) < key(b); });

  int last_row = 0;
  for (const auto& [place, row] : order) {
    const double value = rows.values[row] + 0.0;
    if (samples.places.empty() || samples.places.back() != place) {
      samples.places.push_back(place);
      samples.values.push_back(value);
    } else if (value != samples.values.back()) {
      throw BadInput(fmt::format("{} and {} disagree at {}: {} and {}", rows.name_row(last_row),
                                 rows.name_row(row), describe_row(rows, row), samples.values.back(),
                                 value));
    }
    last_row = row;
  }
  if (!scattered) check_no_holes(rows, samples);
  return samples;
}

}  // namespace approxgap::data
