// A second dispatch table, under the rules of isa_kernels.hpp: the pieces of Levenberg-Marquardt
// and of the emulated precisions. isa_pass_kernels.cpp fills one for each instruction set.
#pragma once

#include "kernels/math/training.hpp"
#include "kernels/sample_pass.hpp"

namespace approxgap::cpu {

// The extra vector between rows spreads them over the cache's sets.
constexpr int kPassStride = kPassTileSamples + 8;

struct PassTile {
  double* planes;
  int samples;
};

// Matrices are cut into panels of columns, and a panel lies row after row. The Jacobian's panels
// have kPassTileSamples rows; those of a symmetric or triangular matrix end with the diagonal.
struct Factoring {
  const double* gram;
  double shift;
  double* factor;  // R, where R'R = gram + shift I
  double* inverse_pivots;
  int size;
};

// Padded to whole tiles.
struct RoundedUpdate {
  const TrainingSettings* settings;
  StepPlan<double> plan;
  int count;
  const double* gradient_sums;
  double* parameters;
  double* first_moments;
  double* second_moments;
};

struct PassKernels {
  int panel_width;
  void (*run_tile)(const PassJob&, Column<const double> nodes, PassTile);

  // Over the samples, for each pair of factors.
  void (*sum_products)(PassTile, const Factors*, int count, double* sums);
  void (*add_rounded_products)(PassTile, const Factors*, int count, const TrainingSettings&,
                               double* sums);
  void (*update_rounded)(const RoundedUpdate&);

  void (*fill_jacobian)(PassTile, const Factors*, int count, double* jacobian);
  void (*add_to_gram)(const double* jacobian, int samples, int columns, int panel, double* gram);

  // A block needs those above it, and the one on the diagonal to its left.
  bool (*factor_block)(const Factoring&, int row_panel, int column_panel);
  void (*solve)(const Factoring&, double* padded_vector);
};

// Where a panel of a symmetric or triangular matrix starts.
APPROXGAP_INLINE constexpr long long panel_start(long long panel, int width) {
  return panel * (panel + 1) / 2 * width * width;
}

namespace avx512 {
extern const PassKernels kPassKernels;
}
namespace avx2 {
extern const PassKernels kPassKernels;
}
namespace baseline {
extern const PassKernels kPassKernels;
}

}  // namespace approxgap::cpu
