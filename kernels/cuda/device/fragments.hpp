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

// A lane's share of two fragments that follow each other in a sum, as the tensor cores take them:
// fp64, or fp32 already rounded to TF32 or less.
template <class T, int kCount>
struct PlainOperand {
  T values[2][kCount];

  APPROXGAP_INLINE void set(int fragment, int index, T value) { values[fragment][index] = value; }
};

// The same in fp32, as two TF32 parts. They are scaled up, so that the low part of even a subnormal
// value survives; the product of two values must then stay below 2^98.
template <int kCount>
struct SplitOperand {
  static constexpr float kScale = 0x1p13F;
  float high[2][kCount];
  float low[2][kCount];

  // Veltkamp's splitting, which a fused multiply-add makes one operation shorter.
  APPROXGAP_INLINE void set(int fragment, int index, float value) {
    constexpr float kShifted = kScale * (1 << (kFp32Bits - kTf32Bits));
    high[fragment][index] = mul_add(value, -kShifted, value * (kShifted + kScale));
    low[fragment][index] = mul_add(value, kScale, -high[fragment][index]);
  }
};

// sums[j] += a b[j]. Products into the same sums lie apart, since each must wait for the last.
template <int kCount, class Block, class T>
APPROXGAP_INLINE void add_products(Block& block, const PlainOperand<T, 4>& a,
                                   const PlainOperand<T, 2> (&b)[kCount], T (*sums)[4]) {
  APPROXGAP_UNROLL
  for (int k = 0; k < 2 * kCount; ++k)
    block.multiply_fragments(a.values[k / kCount], b[k % kCount].values[k / kCount],
                             sums[k % kCount]);
}

// Tensor cores truncate their sums. So the small terms go first, and the total is kept outside.
template <int kCount, class Block>
APPROXGAP_INLINE void add_products(Block& block, const SplitOperand<4>& a,
                                   const SplitOperand<2> (&b)[kCount], float (*sums)[4]) {
  float scaled[kCount][4] = {};
  const auto add = [&](int fragment, bool low_a, bool low_b) {
    APPROXGAP_UNROLL
    for (int j = 0; j < kCount; ++j)
      block.multiply_fragments((low_a ? a.low : a.high)[fragment],
                               (low_b ? b[j].low : b[j].high)[fragment], scaled[j]);
  };
  APPROXGAP_UNROLL
  for (int fragment = 0; fragment < 2; ++fragment) {
    add(fragment, true, false);
    add(fragment, false, true);
  }
  add(0, false, false);
  add(1, false, false);
  constexpr float kUnscale = 1 / (SplitOperand<4>::kScale * SplitOperand<2>::kScale);
  APPROXGAP_UNROLL
  for (int k = 0; k < 4 * kCount; ++k)
    sums[k / 4][k % 4] = mul_add(scaled[k / 4][k % 4], kUnscale, sums[k / 4][k % 4]);
}

// kBits is that of round_operand.
template <class T, int kBits, int kCount>
struct OperandOf {
  using Type = PlainOperand<T, kCount>;
};

template <int kCount>
struct OperandOf<float, 0, kCount> {
  using Type = SplitOperand<kCount>;
};

}  // namespace approxgap::gpu
