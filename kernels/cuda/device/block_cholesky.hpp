// A block's X'X and its Cholesky factor, on the fp64 tensor cores. Matrices lie row after row in
// global memory, padded to whole squares, and only the squares from the diagonal up are kept.
#pragma once

#include "kernels/cuda/device/fragments.hpp"
#include "kernels/cuda/device/population.hpp"

namespace approxgap::gpu {

constexpr int kSquare = kWarpSize;

// One square of X'X, by one warp. column(j) gives the function from i to X[i][j], and `terms` is a
// multiple of kFragmentTerms. Calls store(row, column, sum).
template <class Block, class ColumnOf, class Store>
APPROXGAP_INLINE void warp_square_product(Block& block, int first_row, int first_column, int terms,
                                          const ColumnOf& column, const Store& store) {
  constexpr int kEighths = kSquare / kFragmentColumns;
  const int g = block.rank() % kWarpSize / 4;
  const int t = block.rank() % 4;
  decltype(column(0)) down[kEighths];
  decltype(column(0)) across[kEighths];
  APPROXGAP_UNROLL
  for (int k = 0; k < kEighths; ++k) {
    down[k] = column(first_row + k * kFragmentColumns + g);
    across[k] = column(first_column + k * kFragmentColumns + g);
  }
  double sums[kEighths / 2][kEighths][4] = {};
  for (int term = t; term < terms; term += kFragmentTerms) {
    double a[kEighths / 2][4];
    APPROXGAP_UNROLL
    for (int k = 0; k < 2 * kEighths; ++k)
      a[k / 4][k % 4] = down[k / 4 * 2 + k % 2](term + k % 4 / 2 * 4);
    APPROXGAP_UNROLL
    for (int j = 0; j < kEighths; ++j) {
      const double b[2] = {across[j](term), across[j](term + 4)};
      APPROXGAP_UNROLL
      for (int i = 0; i < kEighths / 2; ++i) block.multiply_fragments(a[i], b, sums[i][j]);
    }
  }
  APPROXGAP_UNROLL
  for (int k = 0; k < 2 * kEighths * kEighths; ++k) {
    const int i = k / 4 / kEighths;
    const int j = k / 4 % kEighths;
    store(first_row + i * kFragmentRows + k % 4 / 2 * 8 + g,
          first_column + j * kFragmentColumns + 2 * t + k % 2, sums[i][j][k % 4]);
  }
}

// R with R'R = G + shift I. Its diagonal holds the reciprocals; the padding is that of the
// identity.
template <int kMostPadded>
struct BlockCholesky {
  struct Shared {
    double diagonal[kSquare][kSquare + 1];
    double vector[kMostPadded];
    bool failed;
  };

  struct FactorColumn {
    const double* top;
    int stride;
    APPROXGAP_INLINE double operator()(int row) const { return top[row * stride]; }
  };

  const double* gram;
  double* factor;
  int size;
  int padded;

  template <class Block>
  APPROXGAP_INLINE bool factorise(Block& block, Shared& shared, double shift) const {
    for (int first = 0; first < size; first += kSquare) {
      for (int column = first + block.rank() / kWarpSize * kSquare; column < padded;
           column += block.threads()) {
        const int finished_rows = first;
        warp_square_product(
            block, first, column, finished_rows,
            [&](int j) {
              return FactorColumn{factor + j, padded};
            },
            [&](int i, int j, double sum) {
              const bool real = i < size && j < size;
              const double added = real ? shift : 1;
              factor[i * padded + j] =
                  (real ? gram[i * padded + j] - sum : 0) + (i == j ? added : 0);
            });
      }
      load_diagonal(block, shared, first);
      if (block.rank() < kWarpSize) factorise_diagonal(block, shared, first);
      block.barrier();
      if (shared.failed) return false;
      for (int column = first + kSquare + block.rank(); column < padded;
           column += block.threads()) {
        substitute(shared, factor + first * padded + column);
      }
      block.barrier();
    }
    return true;
  }

  template <class Block>
  APPROXGAP_INLINE void solve(Block& block, Shared& shared, double* vector) const {
    double* const x = shared.vector;
    for (int k = block.rank(); k < padded; k += block.threads()) x[k] = k < size ? vector[k] : 0;
    for (int first = 0; first < size; first += kSquare) {
      solve_square<false>(block, shared, first);
      for (int j = first + kSquare + block.rank(); j < size; j += block.threads()) {
        x[j] -= square_dot(factor + first * padded + j, padded, x + first);
      }
    }
    for (int first = (size - 1) / kSquare * kSquare; first >= 0; first -= kSquare) {
      solve_square<true>(block, shared, first);
      for (int i = block.rank(); i < first; i += block.threads()) {
        x[i] -= square_dot(factor + i * padded + first, 1, x + first);
      }
    }
    for (int k = block.rank(); k < size; k += block.threads()) vector[k] = x[k];
    block.barrier();
  }

 private:
  template <class Block>
  APPROXGAP_INLINE void load_diagonal(Block& block, Shared& shared, int first) const {
    block.barrier();
    for (int k = block.rank(); k < kSquare * kSquare; k += block.threads()) {
      shared.diagonal[k / kSquare][k % kSquare] =
          factor[(first + k / kSquare) * padded + first + k % kSquare];
    }
    block.barrier();
  }

  // A lane owns a column.
  template <class Block>
  APPROXGAP_INLINE void factorise_diagonal(Block& block, Shared& shared, int first) const {
    const int j = block.rank();
    bool failed = false;
    for (int i = 0; i < kSquare; ++i) {
      double rest = shared.diagonal[i][j];
      for (int above = 0; above < i; ++above)
        rest = mul_add(-shared.diagonal[above][i], shared.diagonal[above][j], rest);
      const double pivot = block.shuffle_xor(rest, j ^ i);
      failed |= !(pivot > 0);
      const double inverse = 1 / square_root(pivot);
      shared.diagonal[i][j] = factor[(first + i) * padded + first + j] =
          j == i ? inverse : rest * inverse;
      block.warp_barrier();
    }
    if (j == 0) shared.failed = failed;
  }

  // A few rows at a time: unrolled whole, this spills the square out of the registers.
  APPROXGAP_INLINE void substitute(const Shared& shared, double* top) const {
    constexpr int kRows = 8;
    APPROXGAP_NO_UNROLL
    for (int first = 0; first < kSquare; first += kRows) {
      double column[kRows];
      APPROXGAP_UNROLL
      for (int k = 0; k < kRows; ++k) column[k] = top[(first + k) * padded];
      const auto eliminate = [&](int row, int from, double entry) {
        APPROXGAP_UNROLL
        for (int k = from; k < kRows; ++k)
          column[k] = mul_add(-shared.diagonal[row][first + k], entry, column[k]);
      };
      for (int row = 0; row < first; ++row) eliminate(row, 0, top[row * padded]);
      APPROXGAP_UNROLL
      for (int k = 0; k < kRows; ++k) {
        const int row = first + k;
        eliminate(row, k + 1, top[row * padded] = column[k] * shared.diagonal[row][row]);
      }
    }
  }

  template <bool kBackwards, class Block>
  APPROXGAP_INLINE void solve_square(Block& block, Shared& shared, int first) const {
    load_diagonal(block, shared, first);
    double* const x = shared.vector + first;
    if (const int own = block.rank(); own < kWarpSize) {
      double value = x[own];
      const double inverse = shared.diagonal[own][own];
      APPROXGAP_UNROLL
      for (int k = 0; k < kSquare; ++k) {
        const int i = kBackwards ? kSquare - 1 - k : k;
        const double entry = kBackwards ? shared.diagonal[own][i] : shared.diagonal[i][own];
        const double solved = block.shuffle_xor(value * inverse, own ^ i);
        if (own == i) x[i] = solved;
        value = mul_add(-entry, solved, value);
      }
    }
    block.barrier();
  }

  APPROXGAP_INLINE static double square_dot(const double* entries, int stride, const double* x) {
    double sum = 0;
    APPROXGAP_UNROLL
    for (int k = 0; k < kSquare; ++k) sum = mul_add(entries[k * stride], x[k], sum);
    return sum;
  }
};

}  // namespace approxgap::gpu
