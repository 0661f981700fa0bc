// SGD and Adam in an emulated precision. A block owns one model for a whole launch. Its sums are in
// the CPU's order, so the two differ only where their fp64 activations round apart.
#pragma once

#include "kernels/cuda/device/pass_sums.hpp"
#include "kernels/math/step_plan.hpp"

namespace approxgap::gpu {

struct RoundedTrain {
  static constexpr int kMaxThreads = kPassTileSamples;
  struct Shared {
    DeviceModel<double> model;
  };

  Population<double> population;
  PassTables tables;
  double* scratch;
  long long steps;

  // For each model: the planes, then the sums over the batch.
  APPROXGAP_INLINE static long long scratch_values(int rows, int parameters) {
    return 1LL * kPlaneCount * rows * kPassTileSamples + round_up(parameters, kWarpSize);
  }

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& shared) const {
    const int index = block.index();
    const int count = tables.parameter_count;
    DeviceModel<double>& model = shared.model;
    if (block.rank() == 0) model = population.models[index];
    block.barrier();

    const TrainingSettings& settings = model.settings;
    const Column<double> planes{scratch + index * scratch_values(tables.network.rows, count),
                                kPassTileSamples};
    double* const sums = planes[kPlaneCount * tables.network.rows];
    const PassJob job{tables.network, settings.format, PassGoal::kGradient,
                      population.parameters + index * population.parameter_stride};
    for (long long taken = 0; taken < steps && steps_left(settings, model.progress) > 0; ++taken) {
      const auto plan = plan_step<double>(settings, model.progress.steps_taken, model.node_count);
      double squares = 0;
      for (int first = 0; first < settings.batch; first += kPassTileSamples) {
        const SampleBlock tile =
            block_of_batch(planes, first, kPassTileSamples, settings.batch, plan.first_node);
        if (block.rank() < tile.samples) tile.run(job, model, block.rank());
        block.barrier();
        squares += tile.warp_sum(block, tables.square_of_residual());
        add_tile(block, tile, settings, sums);
        block.barrier();
      }
      const double loss = mean_loss(squares, settings);
      if (block.rank() == 0) record_step(model.progress, plan.curve_bin, loss);
      for (int p = block.rank(); p < count && is_finite(loss); p += kMaxThreads) {
        population.store(index, p,
                         updated_in_format(population.load(index, p), sums[p], settings, plan));
      }
      block.barrier();
    }
    if (block.rank() == 0) population.models[index].progress = model.progress;
  }

  template <class Block>
  APPROXGAP_INLINE void add_tile(Block& block, const SampleBlock& tile,
                                 const TrainingSettings& settings, double* sums) const {
    using Number = Rounded<double>;
    static_assert(kPassTileSamples == 4 * kWarpSize);
    const NumberFormat format = state_format(settings);
    const int lane = block.rank() % kWarpSize;
    for (int p = block.rank() / kWarpSize; p < tables.parameter_count;
         p += kMaxThreads / kWarpSize) {
      const Factors factors = tables.factors[p];
      const auto term = [&](int quarter) {
        const int sample = quarter * kWarpSize + lane;
        if (sample >= tile.samples) return Number(0.0, format);
        return Number((Number(tile.planes[factors.left][sample], settings.format) *
                       Number(tile.planes[factors.right][sample], settings.format))
                          .value,
                      format);
      };
      Number sum = (term(0) + term(2)) + (term(1) + term(3));
      for (int mask = kWarpSize / 2; mask > 0; mask /= 2) {
        sum = sum + Number(block.shuffle_xor(sum.value, mask), format);
      }
      if (lane == 0) sums[p] = (Number(tile.first_sample == 0 ? 0 : sums[p], format) + sum).value;
    }
  }
};

}  // namespace approxgap::gpu
