#pragma once

#include <cmath>
#include <numbers>
#include <vector>

namespace approxgap {

// Both ends of an interval, and between them every point lower + (k + offset) * spacing.
inline std::vector<double> lattice_nodes(double lower, double upper, double spacing,
                                         double offset = 0) {
  const double same_point = 1e-7 * spacing;  // rounding must not double an end
  // Dividing by a whole number gives 0.3 where multiplying by 0.1 gives 0.30000000000000004.
  const double per_unit = 1 / spacing;
  const bool whole = per_unit == std::round(per_unit);
  std::vector<double> nodes{lower};
  for (long long k = 0;; ++k) {
    const double count = static_cast<double>(k) + offset;
    const double node = whole ? (lower * per_unit + count) / per_unit : lower + count * spacing;
    if (node >= upper - same_point) break;
    if (node > lower + same_point) nodes.push_back(node);
  }
  if (upper > lower) nodes.push_back(upper);
  return nodes;
}

// Whether an item of a row is among this share of them. Multiples of the golden ratio spread those
// more evenly than a random draw would.
inline bool is_in_even_share(std::size_t index, double share) {
  const double turns = static_cast<double>(index) * std::numbers::phi;
  return turns - std::floor(turns) < share;
}

}  // namespace approxgap
