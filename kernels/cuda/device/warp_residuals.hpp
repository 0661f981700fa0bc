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

// The block's first warp turns outputs into the loss's gradient, which is zero past the batch's
// end. Returns the sum of the squared residuals.
template <class Block, class T, class TargetOf>
APPROXGAP_INLINE T warp_residuals_to_deltas(Block& block, T* outputs, const OutputRow& row,
                                            const TargetOf& target_of) {
  const T scale = loss_gradient_scale<T>(row.batch);
  T squares = 0;
  for (int sample = block.rank(); sample < row.samples; sample += kWarpSize) {
    const T residual =
        row.first_sample + sample < row.batch ? outputs[sample] - target_of(sample) : T(0);
    squares = mul_add(residual, residual, squares);
    outputs[sample] = round_operand(residual * scale, row.operand_bits);
  }
  return sum_over_warp(block, squares);
}

}  // namespace approxgap::gpu
