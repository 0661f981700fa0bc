// The core of sigmoid and tanh: e^y split as scale * (1 + excess), to about 1 ulp.
#pragma once

#include "kernels/math/scalar.hpp"

namespace approxgap {

template <class V, class... Rest>
APPROXGAP_INLINE V horner(const V& x, double constant, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return splat<V>(constant);
  } else {
    return mul_add(horner(x, rest...), x, splat<V>(constant));
  }
}

// (e^r - 1 - r) / r^2 on |r| <= ln(2) / 2: Chebyshev fits, good to 2.3e-8 and 3.7e-17 of e^r - 1.
template <class V>
APPROXGAP_INLINE V exponential_remainder(const V& r) {
  if constexpr (kIsSingle<V>) {
    return horner(r, 0.5, 0.16666576666119928, 0.04166655421298415, 0.008363232883682618,
                  0.0013926250831497611);
  } else {
    return horner(r, 0.5000000000000001, 0.16666666666666669, 0.041666666666623824,
                  0.008333333333330039, 0.0013888888917367081, 0.00019841269863171557,
                  2.4801521057868204e-05, 2.7557268276905696e-06, 2.7620201591031547e-07,
                  2.5100472505694996e-08);
  }
}

template <class V>
struct Exponential {
  V scale;   // a power of two
  V excess;  // within [-0.3, 0.42]
};

// e^y / 2^kShift. The caller clamps y so that the scale is a normal number.
template <int kShift, class V>
APPROXGAP_INLINE Exponential<V> split_exponential(const V& y) {
  // Adding this rounds to an integer and leaves the biased exponent in the lowest bits.
  constexpr double kRounder = (kIsSingle<V> ? 0x1.8p23 + 127 : 0x1.8p52 + 1023) - kShift;
  // The high part of ln 2 is short, so its product with n is exact even without fused operations.
  constexpr double kLn2High = kIsSingle<V> ? 0.693359375 : 0x1.62e42fefap-1;
  constexpr double kLn2Low = kIsSingle<V> ? -0.00021219444005469057 : 0x1.cf79abc9e3b3ap-40;

  const V rounded = mul_add(y, splat<V>(1.4426950408889634), splat<V>(kRounder));
  const V n = rounded - splat<V>(kRounder);
  const V r = mul_add(n, splat<V>(-kLn2Low), mul_add(n, splat<V>(-kLn2High), y));
  return {low_bits_as_exponent(rounded), mul_add(r * r, exponential_remainder(r), r)};
}

}  // namespace approxgap
