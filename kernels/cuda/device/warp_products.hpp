// The three products of an inner layer, for one group of units and one tile of samples, by one warp
// on the tensor cores. Units and deltas lie in shared memory, with a row of samples for each unit.
// A sum does not care which lane takes which term, so each takes those that make whole quads.
#pragma once

#include "kernels/cuda/device/population.hpp"
#include "kernels/cuda/device/tensor_layout.hpp"

namespace approxgap::gpu {

constexpr int kTensorTileSamples = 64;
constexpr int kLaneSamples = kTensorTileSamples / kWarpSize;
constexpr int kUnitStride = kTensorTileSamples + kQuad;  // which spreads rows over the banks

// A lane's share of a group's tile: two of its units, for a quarter of the samples.
template <class T>
struct Panel {
  static constexpr int kQuads = kTensorTileSamples / 4 / kQuad;
  T sums[2 * kQuads][4];  // as fragments

  APPROXGAP_INLINE T& at(int unit, int quad, int k) {
    return sums[quad / 2 * kQuad + k][2 * unit + quad % 2];
  }
};

template <class T, int kBits, class Block>
class WarpProducts {
 public:
  APPROXGAP_INLINE explicit WarpProducts(Block& block)
      : block_(block), g_(block.rank() % kWarpSize / 4), t_(block.rank() % 4) {}

  // Which samples and units of the group a panel has. After `backward` the units are neighbours.
  [[nodiscard]] APPROXGAP_INLINE int first_sample(int quad) const {
    return quad / 2 * kWarpSize + (2 * t_ + quad % 2) * kQuad;
  }
  [[nodiscard]] APPROXGAP_INLINE int unit(int which, bool neighbours = false) const {
    return neighbours ? 2 * g_ + which : g_ + 8 * which;
  }

  // The group's sums, without their biases. `squares` are the group's own.
  template <int kInputGroups>
  APPROXGAP_INLINE Panel<T> forward(const T* squares, const T* inputs) const {
    return multiply<kInputGroups, false>(squares + quad_in_square(g_, t_), kSquareValues,
                                         kFragmentValues, inputs);
  }

  // The gradient by the outputs of a group of the layer before. `squares` is its first square.
  template <int kOutputGroups>
  APPROXGAP_INLINE Panel<T> backward(const T* squares, int input_groups, const T* deltas) const {
    const int first = quad_in_square(2 * t_, g_);
    return multiply<kOutputGroups, true>(squares + first, input_groups * kSquareValues,
                                         quad_in_square(2 * t_ + 1, g_) - first, deltas);
  }

  // The gradient of the group's squares, a few at a time to fit the registers.
  template <int kInputGroups>
  APPROXGAP_INLINE void gradient(const T* deltas, const T* inputs, T* squares,
                                 bool accumulate) const {
    constexpr int kTogether = 4;
    constexpr int kWhole = kInputGroups / kTogether * kTogether;
    APPROXGAP_NO_UNROLL
    for (int first = 0; first < kWhole; first += kTogether)
      gradient_of<kTogether>(first, deltas, inputs, squares, accumulate);
    if constexpr (kWhole < kInputGroups)
      gradient_of<kInputGroups - kWhole>(kWhole, deltas, inputs, squares, accumulate);
  }

 private:
  using Left = typename OperandOf<T, kBits, 4>::Type;
  using Right = typename OperandOf<T, kBits, 2>::Type;

  // The lane's two quads of a square are `apart`.
  template <int kGroups, bool kTransposed>
  APPROXGAP_INLINE Panel<T> multiply(const T* weights, int square_stride, int apart,
                                     const T* rows) const {
    Panel<T> panel{};
    rows += 2 * t_ * kUnitStride + g_ * kQuad;
    // Weights may be in global memory, so they are fetched a square ahead.
    Quad<T> upcoming[2] = {load_quad(weights), load_quad(weights + apart)};
    APPROXGAP_NO_UNROLL
    for (int group = 0; group < kGroups; ++group, rows += kGroupUnits * kUnitStride) {
      Left left;
      APPROXGAP_UNROLL
      for (int k = 0; k < 2 * kQuad; ++k) {
        const int index = kTransposed ? k % 2 * 2 + k % kQuad / 2 : k % kQuad;
        left.set(k / kQuad, index, round_operand(upcoming[k / kQuad][k % kQuad], kBits));
      }
      if (group + 1 < kGroups) {
        weights += square_stride;
        upcoming[0] = load_quad(weights);
        upcoming[1] = load_quad(weights + apart);
      }
      APPROXGAP_UNROLL
      for (int half = 0; half < Panel<T>::kQuads / 2; ++half) {
        Right rights[kQuad];
        APPROXGAP_UNROLL
        for (int term = 0; term < 4; ++term) {
          const int row = kTransposed ? term / 2 + term % 2 * 8 : term / 2 * 8 + term % 2;
          const Quad<T> samples = load_quad(rows + row * kUnitStride + half * kWarpSize);
          APPROXGAP_UNROLL
          for (int k = 0; k < kQuad; ++k) rights[k].set(term / 2, term % 2, samples[k]);
        }
        add_products(block_, left, rights, panel.sums + half * kQuad);
      }
    }
    return panel;
  }

  template <int kSquares>
  APPROXGAP_INLINE void gradient_of(int first_square, const T* deltas, const T* inputs, T* squares,
                                    bool accumulate) const {
    constexpr int kFragments = 2 * kSquares;
    constexpr int kAtOnce = kSquares > 2 ? kSquares : kFragments;
    T sums[kFragments][4] = {};
    inputs += first_square * kGroupUnits * kUnitStride;
    APPROXGAP_NO_UNROLL
    for (int quad = 0; quad < Panel<T>::kQuads; ++quad) {
      const int at = g_ * kUnitStride + first_sample(quad);
      Left left;
      APPROXGAP_UNROLL
      for (int row = 0; row < 2; ++row) {
        const Quad<T> samples = load_quad(deltas + at + row * 8 * kUnitStride);
        APPROXGAP_UNROLL
        for (int k = 0; k < kQuad; ++k) left.set(k / 2, k % 2 * 2 + row, samples[k]);
      }
      APPROXGAP_UNROLL
      for (int first = 0; first < kFragments; first += kAtOnce) {
        Right rights[kAtOnce];
        APPROXGAP_UNROLL
        for (int j = 0; j < kAtOnce; ++j) {
          const Quad<T> samples =
              load_quad(inputs + at + (first + j) * kFragmentColumns * kUnitStride);
          APPROXGAP_UNROLL
          for (int k = 0; k < kQuad; ++k) rights[j].set(k / 2, k % 2, samples[k]);
        }
        add_products(block_, left, rights, sums + first);
      }
    }
    squares += first_square * kSquareValues + quad_in_square(g_, t_);
    APPROXGAP_UNROLL
    for (int j = 0; j < kFragments; ++j) {
      Quad<T> total{sums[j][0], sums[j][2], sums[j][1], sums[j][3]};
      if (accumulate) total += load_quad(squares + j * kFragmentValues);
      store_quad(total, squares + j * kFragmentValues);
    }
  }

  Block& block_;
  int g_;
  int t_;
};

}  // namespace approxgap::gpu
