#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

namespace approxgap::theory {

// The least cost of cutting a row of `cells` into 0, 1, ... `most_parts` parts, of which any may be
// empty. costs(from, to) gives a part's cost in an even place, from 0, and in an odd one.
template <class Costs>
std::vector<double> best_partitions(int cells, int most_parts, const Costs& costs) {
  std::vector<std::vector<double>> best(
      cells + 1, std::vector(most_parts + 1, std::numeric_limits<double>::infinity()));
  std::ranges::fill(best[0], 0);
  for (int to = 1; to <= cells; ++to) {
    for (int from = 0; from <= to; ++from) {
      const std::array<double, 2> cost = from < to ? costs(from, to) : std::array{0.0, 0.0};
      for (int part = 0; part < most_parts; ++part)
        best[to][part + 1] = std::min(best[to][part + 1], best[from][part] + cost[part % 2]);
    }
  }
  return best.back();
}

}  // namespace approxgap::theory
