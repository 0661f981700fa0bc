// The sample pass with a thread for each sample, and sums over its rows with a warp for each.
#pragma once

#include "kernels/cuda/device/population.hpp"
#include "kernels/sample_pass.hpp"

namespace approxgap::gpu {

// A PassLayout in device memory.
struct PassTables {
  PassNetwork network;
  const Factors* factors;
  int parameter_count;

  [[nodiscard]] APPROXGAP_INLINE Factors square_of_residual() const {
    return factors[parameter_count + 1];
  }
};

// The planes of some consecutive samples of a batch.
struct SampleBlock {
  Column<double> planes;
  int first_node;
  int first_sample;
  int samples;  // a multiple of the warp size, which may pass the batch's end

  APPROXGAP_INLINE void run(const PassJob& job, const DeviceModel<double>& model,
                            int sample) const {
    const int in_batch = first_sample + sample;
    run_pass(job, {planes.data + sample, planes.stride},
             {model.nodes + model.node_of(first_node, in_batch), model.node_stride},
             in_batch < model.settings.batch ? 1.0 : 0.0);
  }

  // Every lane gets the sum.
  template <class Block>
  APPROXGAP_INLINE double warp_sum(Block& block, Factors factors) const {
    const double* left = planes[factors.left];
    const double* right = planes[factors.right];
    double sum = 0;
    for (int sample = block.rank() % kWarpSize; sample < samples; sample += kWarpSize) {
      sum = mul_add(left[sample], right[sample], sum);
    }
    return sum_over_warp(block, sum);
  }
};

APPROXGAP_INLINE SampleBlock block_of_batch(Column<double> planes, int first_sample,
                                            int most_samples, int batch, int first_node = 0) {
  const int left = round_up(batch - first_sample, kWarpSize);
  return {planes, first_node, first_sample, left < most_samples ? left : most_samples};
}

}  // namespace approxgap::gpu
