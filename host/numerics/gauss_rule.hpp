#pragma once

#include <boost/math/quadrature/gauss.hpp>

namespace approxgap {

// Calls visit(x, weight) at Gauss's nodes within `half` of `middle`, ascending. Boost lists only
// those of one side.
template <int kOrder, class Visit>
void for_each_gauss_node(double middle, double half, const Visit& visit) {
  static_assert(kOrder % 2 == 0, "an odd rule has a node in the middle");
  using Rule = boost::math::quadrature::gauss<double, kOrder>;
  for (int k = -kOrder / 2; k < kOrder / 2; ++k) {
    const int node = k < 0 ? -1 - k : k;
    visit(middle + (k < 0 ? -half : half) * Rule::abscissa()[node], half * Rule::weights()[node]);
  }
}

}  // namespace approxgap
