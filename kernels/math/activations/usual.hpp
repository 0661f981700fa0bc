// An activation has a name, the traits below, and
//
//   apply(z)                    for Rounded lanes, with every operation of its formula rounded
//   backward(gradient, output)  the gradient times the derivative
//   bend(output, slope)         the second derivative
#pragma once

#include "kernels/math/number_format.hpp"

namespace approxgap {

struct UsualActivation {
  static constexpr bool kHasKink = false;
  static constexpr bool kIsMonotone = true;
  static constexpr double kMaxSlope = 1;

  // If so, the output does not tell the derivative: a kernel multiplies by slope(z) as well.
  static constexpr bool kNeedsInput = false;
};

}  // namespace approxgap
