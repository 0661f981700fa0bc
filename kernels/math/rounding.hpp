// The rounding of the mixed precisions: fp32 values with a shorter significand.
#pragma once

#include "kernels/math/scalar.hpp"

namespace approxgap {

constexpr int kFp32Bits = 24;
constexpr int kTf32Bits = 11;
constexpr int kBf16Bits = 8;

// To the nearest value with `bits` significant bits, by Veltkamp's splitting.
template <class V>
APPROXGAP_INLINE V round_to_bits(const V& value, int bits) {
  const V spread = value * V(static_cast<ScalarOf<V>>((1 << (kFp32Bits - bits)) + 1));
  return spread - (spread - value);
}

// `bits` is 0 where operands keep their full precision.
template <class T>
APPROXGAP_INLINE T round_operand(T value, int bits) {
  return bits == 0 ? value : round_to_bits(value, bits);
}

}  // namespace approxgap
