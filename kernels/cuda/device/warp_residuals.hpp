#pragma once

#include "kernels/cuda/device/population.hpp"
#include "kernels/math/rounding.hpp"

namespace approxgap::gpu {

struct OutputRow {
  int samples;
  int first_sample;  // of the batch
  int batch;
  int operand_bits;
};

// A warp turns residuals into the loss's gradient, which is zero past the batch's end. Returns the
// lane's share of the sum of their squares.
template <class Block, class T, class ResidualOf>
APPROXGAP_INLINE T warp_residuals_to_deltas(Block& block, T* deltas, const OutputRow& row,
                                            const ResidualOf& residual_of) {
  const T scale = loss_gradient_scale<T>(row.batch);
  T squares = 0;
  for (int first = 0; first < row.samples; first += kWarpSize) {
    const int sample = first + block.rank() % kWarpSize;
    const T found = residual_of(sample);
    const T residual = row.first_sample + sample < row.batch ? found : T(0);
    squares = mul_add(residual, residual, squares);
    deltas[sample] = round_operand(residual * scale, row.operand_bits);
  }
  return squares;
}

}  // namespace approxgap::gpu
