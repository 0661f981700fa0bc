// Sine and cosine, within 4 ulp of 1 up to 1e4 in fp32 and 1e8 in fp64, and bounded beyond.
#pragma once

#include "kernels/math/exponential.hpp"

namespace approxgap {

// (sin(r) - r) / r^3 in terms of r^2, for |r| <= pi / 2: Taylor's series.
template <class V>
APPROXGAP_INLINE V sine_remainder(const V& square) {
  const V tail = kIsSingle<V>
                     ? splat<V>(1 / 6227020800.0)
                     : horner(square, 1 / 6227020800.0, -1 / 1307674368000.0, 1 / 355687428096000.0,
                              -1 / 121645100408832000.0, 1 / 51090942171709440000.0);
  V sum = mul_add(tail, square, splat<V>(-1 / 39916800.0));
  sum = mul_add(mul_add(sum, square, splat<V>(1 / 362880.0)), square, splat<V>(-1 / 5040.0));
  return mul_add(mul_add(sum, square, splat<V>(1 / 120.0)), square, splat<V>(-1 / 6.0));
}

// sin(z + pi * half_turns): 0 gives the sine, and 0.5 the cosine.
template <class V>
APPROXGAP_INLINE V shifted_sine(const V& z, double half_turns) {
  // The first two parts of pi are short, so that their products with n are exact.
  constexpr double kPiHigh = kIsSingle<V> ? 0x1.92p+1 : 0x1.921fb58p+1;
  constexpr double kPiMiddle = kIsSingle<V> ? 0x1.fb8p-11 : -0x1.dde974p-26;
  constexpr double kPiLow = kIsSingle<V> ? -0x1.5dde973dcb3b4p-22 : 0x1.1a62633145c07p-53;

  const V whole = nearest_whole(mul_add(z, splat<V>(0.3183098861837907), splat<V>(half_turns)));
  const V n = splat<V>(half_turns) - whole;
  V r = mul_add(n, splat<V>(kPiMiddle), mul_add(n, splat<V>(kPiHigh), z));
  r = smaller(larger(mul_add(n, splat<V>(kPiLow), r), splat<V>(-1.6)), splat<V>(1.6));
  const V odd = mul_add(nearest_whole(splat<V>(0.5) * whole), splat<V>(-2), whole);
  r = if_positive(odd * odd, -r, r);
  return mul_add(r * r * r, sine_remainder(r * r), r);
}

}  // namespace approxgap
