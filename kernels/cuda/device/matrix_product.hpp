// A batch of matrix products, one for each slot: a model, or one part of its batch. A `Use` says
// which way the operands lie, and takes the sums by quads:
//
//     user = use.of(slot)
//     fetched = user.fetch(row, column)           kTogether of these may be under way at once
//     user.finish(row, column, fetched, sums)
#pragma once

#include "kernels/cuda/device/quad.hpp"

namespace approxgap::gpu {

// Row-major.
template <class T>
struct Matrices {
  T* data;
  long long stride;
  int row_stride;
  int slots_each = 1;

  [[nodiscard]] APPROXGAP_INLINE T* of(int slot) const { return data + slot / slots_each * stride; }
};

// All three sizes are multiples of 16.
template <class T>
struct MatrixProduct {
  Matrices<T> left;
  Matrices<T> right;
  int rows;
  int columns;
  int terms;
};

// For each quad of sums that cuBLAS has left in memory.
template <class T, class Use>
struct UseStoredSums {
  Matrices<T> sums;
  int rows;
  Use use;

  APPROXGAP_INLINE void operator()(long long index) const {
    const auto entry = static_cast<int>(index) * kQuad;
    const int column = entry % sums.row_stride;
    const int row = entry / sums.row_stride % rows;
    const int slot = entry / sums.row_stride / rows;
    const auto user = use.of(slot);
    user.finish(row, column, user.fetch(row, column),
                load_quad(sums.of(slot) + row * sums.row_stride + column));
  }
};

}  // namespace approxgap::gpu
