// A batch of large matrix products on the tensor cores. A block takes one tile of one product, and
// hands its sums straight to whatever uses them.
#pragma once

#include "kernels/cuda/device/fragments.hpp"
#include "kernels/cuda/device/matrix_product.hpp"
#include "kernels/cuda/device/population.hpp"

namespace approxgap::gpu {

constexpr int kStageTerms = 2 * kFragmentTerms;
constexpr int kCopyBytes = 16;

// On an H200, tiles of 128 x 64 and 128 x 128 were no faster for many models, and slower for few.
constexpr int kProductTile = 64;

// A warp takes a patch of 32 x 32 sums, and a lane has four neighbouring rows of it.
constexpr int kPatch = 32;

// Where a row goes in shared memory, so that the rows that a warp takes at once are neighbours.
APPROXGAP_INLINE constexpr int spread_row(int row) {
  return row / kPatch * kPatch + row % kQuad * (kPatch / kQuad) + row % kPatch / kQuad;
}

// Sixteen terms of a tile's rows or columns, in shared memory. The padding avoids bank conflicts.
template <class T, bool kRowsAreTerms>
struct OperandStage {
  static constexpr int kPerCopy = kCopyBytes / sizeof(T);
  static constexpr int kAcross = kRowsAreTerms ? kProductTile : kStageTerms;
  static constexpr int kStride = kRowsAreTerms || kIsSingle<T> ? kAcross : kAcross + kPerCopy;

  alignas(kCopyBytes)
      T values[kRowsAreTerms ? kStageTerms * kProductTile + kPatch : kProductTile * kStride];

  APPROXGAP_INLINE static constexpr int start_of(int row) {
    if (!kRowsAreTerms) return spread_row(row) * kStride;
    const int t = row / kQuad;
    return row * kStride + (kIsSingle<T> ? 8 * t : t % 2 * 2 + t / 2 * 8);
  }

  // `first` is the tile's first row or column, of `count`. Those past the last repeat it.
  template <int kThreads, class Block>
  APPROXGAP_INLINE void start_copy(Block& block, const T* matrix, int row_stride, int first,
                                   int count, int first_term) {
    constexpr int kCopiesAcross = kAcross / kPerCopy;
    constexpr int kRowsAtOnce = kThreads / kCopiesAcross;
    const int across = block.rank() % kCopiesAcross * kPerCopy;
    APPROXGAP_UNROLL
    for (int k = 0; k < kStageTerms * kProductTile / kAcross / kRowsAtOnce; ++k) {
      const int row = block.rank() / kCopiesAcross + k * kRowsAtOnce;
      const int from = kRowsAreTerms ? row * row_stride + at_most(first + across, count - kPerCopy)
                                     : at_most(first + row, count - 1) * row_stride + across;
      block.start_copy(matrix + first_term * (kRowsAreTerms ? row_stride : 1) + from,
                       values + start_of(row) + across);
    }
  }

  // With g = lane / 4 and t = lane % 4: terms 4t to 4t + 3 of the patch's rows 4g to 4g + 3.
  template <class Take>
  APPROXGAP_INLINE void for_each_value(int first, int lane, const Take& take) const {
    const int row = first + lane / 4 * kQuad;
    const int term = lane % 4 * kQuad;
    const T* const own = values + (kRowsAreTerms ? start_of(term) + row : start_of(row) + term);
    APPROXGAP_UNROLL
    for (int i = 0; i < kQuad; ++i) {
      const Quad<T> quad = load_quad(own + start_of(i));
      APPROXGAP_UNROLL
      for (int j = 0; j < kQuad; ++j) take(kRowsAreTerms ? j : i, kRowsAreTerms ? i : j, quad[j]);
    }
  }

  APPROXGAP_INLINE static int at_most(int value, int most) { return value < most ? value : most; }
};

// `Use` is as in matrix_product.hpp. With kRounded, fp32 operands fit TF32.
template <class T, bool kRounded, class Use>
struct TileProduct {
  static constexpr int kWarpsAcross = kProductTile / kPatch;
  static constexpr int kMaxThreads = kWarpsAcross * kWarpsAcross * kWarpSize;
  static constexpr int kBlocksOnChip = kIsSingle<T> ? 4 : 3;
  static constexpr int kStages = 3;
  static constexpr int kSumStride = kProductTile + kCopyBytes / sizeof(T);

  struct Stage {
    OperandStage<T, Use::kLeftRowsAreTerms> left;
    OperandStage<T, Use::kRightRowsAreTerms> right;
  };

  union Shared {
    Stage stages[kStages];
    T sums[kProductTile * kSumStride];
  };

  MatrixProduct<T> product;
  Use use;

  [[nodiscard]] APPROXGAP_INLINE int tiles_across() const {
    return ceil_div(product.columns, kProductTile);
  }
  [[nodiscard]] APPROXGAP_INLINE int tiles() const {
    return ceil_div(product.rows, kProductTile) * tiles_across();
  }

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& shared) const {
    const int tile = block.index() % tiles();
    const Corner corner{block.index() / tiles(), tile / tiles_across() * kProductTile,
                        tile % tiles_across() * kProductTile};
    multiply(block, shared, corner);
    block.barrier();
    use_sums(block, shared, corner);
  }

 private:
  struct Corner {
    int slot;
    int row;
    int column;
  };

  using Left = typename OperandOf<T, kRounded ? kTf32Bits : 0, 4>::Type;
  using Right = typename OperandOf<T, kRounded ? kTf32Bits : 0, 2>::Type;
  using PatchSums = T[2][kQuad][4];

  template <class Block>
  APPROXGAP_INLINE void multiply(Block& block, Shared& shared, const Corner& corner) const {
    const T* const left = product.left.of(corner.slot);
    const T* const right = product.right.of(corner.slot);
    const auto start_copies = [&](Stage& stage, int term) {
      if (term < product.terms) {
        stage.left.template start_copy<kMaxThreads>(block, left, product.left.row_stride,
                                                    corner.row, product.rows, term);
        stage.right.template start_copy<kMaxThreads>(block, right, product.right.row_stride,
                                                     corner.column, product.columns, term);
      }
      block.commit_copies();
    };
    APPROXGAP_UNROLL
    for (int k = 0; k < kStages - 1; ++k) start_copies(shared.stages[k], k * kStageTerms);

    const int row = block.rank() / kWarpSize / kWarpsAcross * kPatch;
    const int column = block.rank() / kWarpSize % kWarpsAcross * kPatch;
    const bool is_inside =
        corner.row + row < product.rows && corner.column + column < product.columns;
    PatchSums sums = {};
    int stage = 0;
    APPROXGAP_NO_UNROLL
    for (int term = 0; term < product.terms; term += kStageTerms) {
      block.template await_copies<kStages - 2>();
      block.barrier();
      start_copies(shared.stages[stage == 0 ? kStages - 1 : stage - 1],
                   term + (kStages - 1) * kStageTerms);
      if (is_inside) add_stage(block, shared.stages[stage], row, column, sums);
      stage = stage + 1 == kStages ? 0 : stage + 1;
    }
    block.barrier();
    store_patch(sums, block.rank() % kWarpSize, shared.sums + row * kSumStride + column);
  }

  template <class Block>
  APPROXGAP_INLINE static void add_stage(Block& block, const Stage& stage, int row, int column,
                                         PatchSums& sums) {
    const int lane = block.rank() % kWarpSize;
    Right rights[kQuad];
    stage.right.for_each_value(
        column, lane, [&](int j, int term, T value) { rights[j].set(term / 2, term % 2, value); });
    Left lefts[2];
    stage.left.for_each_value(row, lane, [&](int i, int term, T value) {
      lefts[i / 2].set(term / 2, term % 2 * 2 + i % 2, value);
    });
    add_products(block, lefts[0], rights, sums[0]);
    add_products(block, lefts[1], rights, sums[1]);
  }

  APPROXGAP_INLINE static void store_patch(const PatchSums& sums, int lane, T* to) {
    APPROXGAP_UNROLL
    for (int k = 0; k < 2 * kQuad; ++k) {
      const T(&half)[kQuad][4] = sums[k / 4];
      store_quad(
          Quad<T>{half[0][k % 4], half[1][k % 4], half[2][k % 4], half[3][k % 4]},
          to + spread_row(lane / 4 * kQuad + k / 2) * kSumStride + (lane % 4 * 2 + k % 2) * kQuad);
    }
  }

  template <class Block>
  APPROXGAP_INLINE void use_sums(Block& block, const Shared& shared, const Corner& corner) const {
    constexpr int kQuadsAcross = kProductTile / kQuad;
    constexpr int kRowsAtOnce = kMaxThreads / kQuadsAcross;
    const int within = block.rank() % kQuadsAcross * kQuad;
    const int column = corner.column + within;
    if (column >= product.columns) return;
    const auto user = use.of(corner.slot);
    const int rows = product.rows - corner.row;
    APPROXGAP_NO_UNROLL
    for (int first = block.rank() / kQuadsAcross; first < kProductTile;
         first += Use::kTogether * kRowsAtOnce) {
      decltype(user.fetch(0, 0)) fetched[Use::kTogether] = {};
      APPROXGAP_UNROLL
      for (int k = 0; k < Use::kTogether; ++k) {
        const int row = first + k * kRowsAtOnce;
        if (row < rows) fetched[k] = user.fetch(corner.row + row, column);
      }
      APPROXGAP_UNROLL
      for (int k = 0; k < Use::kTogether; ++k) {
        const int row = first + k * kRowsAtOnce;
        if (row < rows) {
          user.finish(corner.row + row, column, fetched[k],
                      load_quad(shared.sums + spread_row(row) * kSumStride + within));
        }
      }
    }
  }
};

}  // namespace approxgap::gpu
