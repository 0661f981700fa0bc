// A block's product of two matrices in shared memory, on tensor cores.
#pragma once

#include "kernels/cuda/device/fragments.hpp"
#include "kernels/cuda/device/population.hpp"

namespace approxgap::gpu {

// Entry (index, term) is data[index * kIndexStride + term * kTermStride].
template <class T, int kIndexStride, int kTermStride>
struct Operand {
  const T* data;

  APPROXGAP_INLINE T operator()(int index, int term) const {
    return data[index * kIndexStride + term * kTermStride];
  }
};

struct WarpTile {
  int rows;  // in fragments
  int columns;
};

// The tile that takes the busiest warp the fewest instructions: 5 to load and split a value, and
// 7 for a product. Each result is the same sum whichever is chosen.
APPROXGAP_INLINE constexpr WarpTile choose_warp_tile(WarpTile whole, int warps,
                                                     int most_fragments) {
  WarpTile best{1, 1};
  int lowest = 1 << 30;
  for (int rows = 1; rows <= 2; ++rows) {
    for (int columns = 1; rows * columns <= most_fragments; ++columns) {
      const int tiles = ceil_div(whole.rows, rows) * ceil_div(whole.columns, columns);
      const int cost = ceil_div(tiles, warps) * (5 * (4 * rows + 2 * columns) + 7 * rows * columns);
      if (cost < lowest) {
        lowest = cost;
        best = {rows, columns};
      }
    }
  }
  return best;
}

// kRows x kColumns sums of kTerms terms. The operands are padded to whole fragments, with values
// that make the extra terms zero. A lane takes terms 2t and 2t + 1 if kPairedTerms, else t and
// t + 4: whichever spreads its operands over the banks of shared memory.
template <class T, int kRows, int kColumns, int kTerms, int kWarps, bool kSplit, bool kPairedTerms>
class BlockProduct {
 public:
  // Calls store(row, column, finish(row, column, sum)) for each result. A lane finishes all its
  // results before it stores any, so that what `finish` loads is loaded together.
  template <class Block, class A, class B, class Finish, class Store>
  APPROXGAP_INLINE static void run(Block& block, const A& a, const B& b, const Finish& finish,
                                   const Store& store) {
    const int lane = block.rank() % kWarpSize;
    for (int tile = block.rank() / kWarpSize; tile < kTilesDown * kTilesAcross; tile += kWarps) {
      const Place place{tile % kTilesDown * kDown, tile / kTilesDown * kAcross, lane / 4, lane % 4};
      Sums sums = {};
      APPROXGAP_UNROLL_TWICE
      for (int term = 0; term < kTerms; term += kFragmentTerms)
        add_terms(block, a, b, place, term, sums);
      for_each_result(place, sums,
                      [&](int row, int column, T& sum) { sum = finish(row, column, sum); });
      for_each_result(place, sums, store);
    }
  }

 private:
  static constexpr int kAllDown = ceil_div(kRows, kFragmentRows);
  static constexpr int kAllAcross = ceil_div(kColumns, kFragmentColumns);
  static constexpr int kMostFragments = kIsSingle<T> ? 10 : 6;  // for the registers
  static constexpr int kDown =
      choose_warp_tile({kAllDown, kAllAcross}, kWarps, kMostFragments).rows;
  static constexpr int kAcross =
      choose_warp_tile({kAllDown, kAllAcross}, kWarps, kMostFragments).columns;
  static constexpr int kTilesDown = ceil_div(kAllDown, kDown);
  static constexpr int kTilesAcross = ceil_div(kAllAcross, kAcross);

  using Sums = T[kDown][kAcross][4];

  struct Place {
    int down;  // of the tile's first fragment
    int across;
    int g;
    int t;
  };

  template <class Block, class A, class B>
  APPROXGAP_INLINE static void add_terms(Block& block, const A& a, const B& b, const Place& place,
                                         int term, Sums& sums) {
    const int first = term + (kPairedTerms ? 2 * place.t : place.t);
    const int second = first + (kPairedTerms ? 1 : 4);
    // A tile that overhangs the matrix repeats the last fragment, and drops those results.
    typename FragmentOf<T, 4, kSplit>::Type rows[kDown];
    APPROXGAP_UNROLL
    for (int i = 0; i < kDown; ++i) {
      const bool inside = kAllDown % kDown == 0 || place.down + i < kAllDown;
      const int row = (inside ? place.down + i : kAllDown - 1) * kFragmentRows + place.g;
      APPROXGAP_UNROLL
      for (int k = 0; k < 4; ++k) rows[i].set(k, a(row + k % 2 * 8, k < 2 ? first : second));
    }
    APPROXGAP_UNROLL
    for (int j = 0; j < kAcross; ++j) {
      const bool inside = kAllAcross % kAcross == 0 || place.across + j < kAllAcross;
      const int column = (inside ? place.across + j : kAllAcross - 1) * kFragmentColumns + place.g;
      typename FragmentOf<T, 2, kSplit>::Type columns;
      columns.set(0, b(column, first));
      columns.set(1, b(column, second));
      APPROXGAP_UNROLL
      for (int i = 0; i < kDown; ++i) add_product(block, rows[i], columns, sums[i][j]);
    }
  }

  template <class Visit>
  APPROXGAP_INLINE static void for_each_result(const Place& place, Sums& sums, const Visit& visit) {
    // Where no tile overhangs, the compiler drops the test.
    constexpr bool kAllRows = kRows % (kDown * kFragmentRows) == 0;
    constexpr bool kAllColumns = kColumns % (kAcross * kFragmentColumns) == 0;
    APPROXGAP_UNROLL
    for (int k = 0; k < kDown * kAcross * 4; ++k) {
      const int i = k / 4 / kAcross;
      const int j = k / 4 % kAcross;
      const int row = (place.down + i) * kFragmentRows + place.g + k % 4 / 2 * 8;
      const int column = (place.across + j) * kFragmentColumns + 2 * place.t + k % 2;
      if ((kAllRows || row < kRows) && (kAllColumns || column < kColumns))
        visit(row, column, sums[i][j][k % 4]);
    }
  }
};

}  // namespace approxgap::gpu
