// J'J and its Cholesky factor, in panels of columns. Lanes are columns. Both come down to one
// register tile, and each entry is summed in one order however the panels are shared out.
#pragma once

#include "kernels/cpu/isa_pass_kernels.hpp"
#include "kernels/cpu/lanes.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

constexpr int kPanelRows = 4;  // of a register tile
constexpr int kPanelVectors = kVectorRegisters > 16          ? 4
                              : kLanes<double> >= kPanelRows ? 3
                                                             : kPanelRows / kLanes<double>;
constexpr int kPanelWidth = kPanelVectors * kLanes<double>;
static_assert(kPanelWidth % kPanelRows == 0);
using PanelRow = Lanes<double, kPanelVectors>;

// The columns of a panel that matter in some row: those before the padding, from the diagonal on.
struct UsedColumns {
  int first;
  int end;
};

APPROXGAP_INLINE UsedColumns used_columns(int row, int panel, int size) {
  return {row - panel * kPanelWidth, size - panel * kPanelWidth};
}

// Row r of the tile becomes the sum over k of a[k][r] * b[k], where both are panels.
// Vectors with no used column stay zero.
template <int kFirst = 0, int kEnd = kPanelVectors>
APPROXGAP_INLINE void sum_outer_products(const double* a, const double* b, int count,
                                         UsedColumns used, PanelRow (&tile)[kPanelRows]) {
  using V = Lanes<double>;
  if constexpr (kEnd - kFirst > 1) {
    if (used.first >= (kFirst + 1) * kLanes<double>)
      return sum_outer_products<kFirst + 1, kEnd>(a, b, count, used, tile);
    if (used.end <= (kEnd - 1) * kLanes<double>)
      return sum_outer_products<kFirst, kEnd - 1>(a, b, count, used, tile);
  }
  APPROXGAP_UNROLL_FULLY
  for (PanelRow& part : tile) part = PanelRow(0.0);
  for (; count > 0; --count, a += kPanelWidth, b += kPanelWidth) {
    const PanelRow term = PanelRow::load(b);
    APPROXGAP_UNROLL_FULLY
    for (int r = 0; r < kPanelRows; ++r) {
      APPROXGAP_UNROLL_FULLY
      for (int v = kFirst; v < kEnd; ++v)
        tile[r].part[v] = hn::MulAdd(V(a[r]).part[0], term.part[v], tile[r].part[v]);
    }
  }
}

inline void fill_jacobian(PassTile tile, const Factors* factors, int count, double* jacobian) {
  for (int k = 0; k < count; ++k) {
    const double* left = tile.planes + factors[k].left * kPassStride;
    const double* right = tile.planes + factors[k].right * kPassStride;
    double* column = jacobian + k / kPanelWidth * kPanelWidth * kPassTileSamples + k % kPanelWidth;
    for (int first = 0; first < tile.samples; first += kLanes<double>) {
      double products[kLanes<double>];
      (Lanes<double>::load(left + first) * Lanes<double>::load(right + first)).store(products);
      APPROXGAP_UNROLL_FULLY
      for (int s = 0; s < kLanes<double>; ++s) column[(first + s) * kPanelWidth] = products[s];
    }
  }
}

inline void add_to_gram(const double* jacobian, int samples, int columns, int panel, double* gram) {
  constexpr long long kPanelValues = kPanelWidth * kPassTileSamples;
  double* sums = gram + panel_start(panel, kPanelWidth);
  for (int row = 0; row < (panel + 1) * kPanelWidth && row < columns; row += kPanelRows) {
    PanelRow tile[kPanelRows];
    sum_outer_products(jacobian + row / kPanelWidth * kPanelValues + row % kPanelWidth,
                       jacobian + panel * kPanelValues, samples, used_columns(row, panel, columns),
                       tile);
    APPROXGAP_UNROLL_FULLY
    for (int r = 0; r < kPanelRows; ++r, sums += kPanelWidth)
      (PanelRow::load(sums) + tile[r]).store(sums);
  }
}

// Finishes the rows of one tile, from their sums over the rows above it.
APPROXGAP_INLINE bool factor_rows(const Factoring& job, int first, int column_panel,
                                  PanelRow (&sums)[kPanelRows]) {
  const double* gram = job.gram + panel_start(column_panel, kPanelWidth);
  double* own = job.factor + panel_start(column_panel, kPanelWidth);
  const double* diagonal = job.factor + panel_start(first / kPanelWidth, kPanelWidth);
  APPROXGAP_UNROLL_FULLY
  for (int r = 0; r < kPanelRows; ++r) {
    const int row = first + r;
    if (row >= job.size) break;
    PanelRow values = PanelRow::load(gram + row * kPanelWidth) - sums[r];
    double* result = own + row * kPanelWidth;
    if (own == diagonal) {
      values.store(result);
      const double pivot = result[row % kPanelWidth] + job.shift;
      if (!(pivot > 0)) return false;
      job.inverse_pivots[row] = 1 / approxgap::square_root(pivot);
      // Only the entries right of the diagonal are kept.
      values = if_positive(first_lanes<double, kPanelVectors>(row % kPanelWidth + 1), PanelRow(0.0),
                           values);
    }
    values = values * PanelRow(job.inverse_pivots[row]);
    values.store(result);
    APPROXGAP_UNROLL_FULLY
    for (int later = r + 1; later < kPanelRows; ++later) {
      const double weight = diagonal[row * kPanelWidth + (first + later) % kPanelWidth];
      sums[later] = mul_add(PanelRow(weight), values, sums[later]);
    }
  }
  return true;
}

inline bool factor_block(const Factoring& job, int row_panel, int column_panel) {
  for (int within = 0; within < kPanelWidth; within += kPanelRows) {
    const int first = row_panel * kPanelWidth + within;
    if (first >= job.size) break;
    PanelRow sums[kPanelRows];
    sum_outer_products(job.factor + panel_start(row_panel, kPanelWidth) + within,
                       job.factor + panel_start(column_panel, kPanelWidth), first,
                       used_columns(first, column_panel, job.size), sums);
    if (!factor_rows(job, first, column_panel, sums)) return false;
  }
  return true;
}

// The padding's inverse pivots are zero, which keeps it out of the solution.
inline void solve(const Factoring& job, double* vector) {
  const int panels = ceil_div(job.size, kPanelWidth);
  for (int panel = 0; panel < panels; ++panel) {
    const double* rows = job.factor + panel_start(panel, kPanelWidth);
    double* own = vector + panel * kPanelWidth;
    PanelRow rest = PanelRow::load(own);
    for (int row = 0; row < (panel + 1) * kPanelWidth; ++row) {
      double value = vector[row];
      if (row >= panel * kPanelWidth) {
        rest.store(own);
        value = vector[row] * job.inverse_pivots[row];
      }
      rest = mul_add(PanelRow(-value), PanelRow::load(rows + row * kPanelWidth), rest);
    }
    (rest * PanelRow::load(job.inverse_pivots + panel * kPanelWidth)).store(own);
  }
  for (int panel = panels - 1; panel >= 0; --panel) {
    const double* rows = job.factor + panel_start(panel, kPanelWidth);
    for (int row = (panel + 1) * kPanelWidth - 1; row >= 0; --row) {
      const Lanes<double> products =
          add_products(PanelRow::load(rows + row * kPanelWidth),
                       PanelRow::load(vector + panel * kPanelWidth), Lanes<double>(0.0));
      vector[row] -= hn::GetLane(hn::SumOfLanes(Tag<double>(), products.part[0]));
      if (row >= panel * kPanelWidth) vector[row] *= job.inverse_pivots[row];
    }
  }
}

}  // namespace approxgap::cpu::APPROXGAP_ISA
