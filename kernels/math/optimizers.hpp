#pragma once

#include "kernels/math/optimizers/adam.hpp"
#include "kernels/math/optimizers/sgd.hpp"
#include "kernels/math/type_list.hpp"

namespace approxgap {

// In the order of Optimizer, after Levenberg-Marquardt, which has kernels of its own.
using DescentOptimizers = TypeList<Sgd, Adam>;
constexpr int kOptimizerCount = 1 + DescentOptimizers::kCount;

template <class Visitor>
APPROXGAP_INLINE auto visit_descent(Optimizer optimizer, const Visitor& visitor) {
  return visit_type<DescentOptimizers>(static_cast<int>(optimizer) - 1, visitor);
}

APPROXGAP_INLINE bool is_adaptive(Optimizer optimizer) {
  return visit_descent(optimizer, [](auto type) { return decltype(type)::kIsAdaptive; });
}

}  // namespace approxgap
