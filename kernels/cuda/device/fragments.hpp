// One tensor-core product: 16 x 8 results, each a sum of 8 terms, spread over a warp's lanes.
// With g = lane / 4 and t = lane % 4, a lane holds
//
//     a: (g, t), (g + 8, t), (g, t + 4), (g + 8, t + 4)          as (row, term)
//     b: (g, t), (g, t + 4)                                      as (column, term)
//     c: (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t + 1)      as (row, column)
#pragma once

#include "kernels/math/rounding.hpp"

namespace approxgap::gpu {

constexpr int kFragmentRows = 16;
constexpr int kFragmentColumns = 8;
constexpr int kFragmentTerms = 8;

// An operand that the tensor cores take as it is: fp64, or fp32 already rounded to TF32 or less.
template <class T, int kCount>
struct PlainFragment {
  T values[kCount];

  APPROXGAP_INLINE void set(int index, T value) { values[index] = value; }
};

// An fp32 operand as two TF32 parts. It is scaled up, so that the low part of even a subnormal
// value survives; the product of two must then stay below 2^102.
template <int kCount>
struct SplitFragment {
  static constexpr float kScale = 0x1p13F;
  float high[kCount];
  float low[kCount];

  APPROXGAP_INLINE void set(int index, float value) {
    high[index] = round_to_bits(kScale * value, kTf32Bits);
    low[index] = kScale * value - high[index];
  }
};

template <class Block, class T>
APPROXGAP_INLINE void add_product(Block& block, const PlainFragment<T, 4>& a,
                                  const PlainFragment<T, 2>& b, T (&sums)[4]) {
  block.multiply_fragments(a.values, b.values, sums);
}

// Tensor cores truncate their sums, so each short sum is added to the total outside them.
template <class Block>
APPROXGAP_INLINE void add_product(Block& block, const SplitFragment<4>& a,
                                  const SplitFragment<2>& b, float (&sums)[4]) {
  float scaled[4] = {};
  block.multiply_fragments(a.low, b.high, scaled);
  block.multiply_fragments(a.high, b.low, scaled);
  block.multiply_fragments(a.high, b.high, scaled);
  constexpr float kUnscale = 1 / (SplitFragment<4>::kScale * SplitFragment<2>::kScale);
  APPROXGAP_UNROLL
  for (int k = 0; k < 4; ++k) sums[k] = mul_add(scaled[k], kUnscale, sums[k]);
}

template <class T, int kCount, bool kSplit>
struct FragmentOf {
  using Type = PlainFragment<T, kCount>;
};

template <int kCount>
struct FragmentOf<float, kCount, true> {
  using Type = SplitFragment<kCount>;
};

}  // namespace approxgap::gpu
