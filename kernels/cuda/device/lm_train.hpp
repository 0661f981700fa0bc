// The fused Levenberg-Marquardt kernel. A block owns one model for a whole launch, and all its
// threads take the same decisions. The Jacobian is never stored: the tensor cores get each entry
// as the product of its two factors.
#pragma once

#include "kernels/cuda/device/block_cholesky.hpp"
#include "kernels/cuda/device/pass_sums.hpp"
#include "kernels/math/lm_step.hpp"

namespace approxgap::gpu {

constexpr int kLmThreads = 256;
constexpr int kFusedLmParameters = 639;

// With a column for the residuals.
APPROXGAP_INLINE constexpr int lm_padded(int parameters) {
  return round_up(parameters + 1, kSquare);
}

using LmCholesky = BlockCholesky<lm_padded(kFusedLmParameters)>;

struct LmShared {
  LmCholesky::Shared cholesky;
  double warp_sums[kLmThreads / kWarpSize];
  DeviceModel<double> model;
};

// The System of math/lm_step.hpp.
template <class Block>
class BlockEquations {
 public:
  // `memory` holds J'J, its factor and the planes.
  APPROXGAP_INLINE BlockEquations(Block& block, LmShared& shared, const PassTables& tables,
                                  double* memory)
      : block_(block),
        shared_(shared),
        tables_(tables),
        count_(tables.parameter_count),
        padded_(lm_padded(count_)),
        gram_(memory) {}

  template <class Body>
  APPROXGAP_INLINE void for_each(int count, const Body& body) {
    for (int k = block_.rank(); k < count; k += kLmThreads) body(k);
    block_.barrier();
  }

  template <class Term>
  APPROXGAP_INLINE double sum(int count, const Term& term) {
    double own = 0;
    for (int k = block_.rank(); k < count; k += kLmThreads) own += term(k);
    own = sum_over_warp(block_, own);
    if (block_.rank() % kWarpSize == 0) shared_.warp_sums[warp()] = own;
    block_.barrier();
    double total = 0;
    for (const double part : shared_.warp_sums) total += part;
    block_.barrier();
    return total;
  }

  APPROXGAP_INLINE double squares(const double* parameters) {
    double total = 0;
    for_each_tile(PassGoal::kResidual, parameters, nullptr, [&](const SampleBlock& tile) {
      total += tile.warp_sum(block_, tables_.square_of_residual());
    });
    return total;
  }

  APPROXGAP_INLINE void curvature(const double* parameters, const double* direction, double* to) {
    for_each_tile(PassGoal::kCurvature, parameters, direction, [&](const SampleBlock& tile) {
      for (int p = warp(); p < count_; p += kWarps) {
        const double part = tile.warp_sum(block_, tables_.factors[p]);
        if (block_.rank() % kWarpSize == 0) to[p] = tile.first_sample == 0 ? part : to[p] + part;
      }
    });
  }

  APPROXGAP_INLINE double linearise(const double* parameters, double* gradient) {
    for_each_tile(PassGoal::kJacobian, parameters, nullptr,
                  [&](const SampleBlock& tile) { add_to_gram(tile); });
    for_each(count_, [&](int p) { gradient[p] = gram_[p * padded_ + count_]; });
    return sum(count_, [&](int p) { return gram_[p * padded_ + p]; });
  }

  APPROXGAP_INLINE bool factor(double shift) {
    return cholesky().factorise(block_, shared_.cholesky, shift);
  }
  APPROXGAP_INLINE void solve(double* vector) {
    cholesky().solve(block_, shared_.cholesky, vector);
  }
  APPROXGAP_INLINE static bool abandoned() { return false; }

 private:
  static constexpr int kWarps = kLmThreads / kWarpSize;

  struct JacobianColumn {
    const double* left;
    const double* right;
    APPROXGAP_INLINE double operator()(int sample) const { return left[sample] * right[sample]; }
  };

  [[nodiscard]] APPROXGAP_INLINE int warp() const { return block_.rank() / kWarpSize; }

  [[nodiscard]] APPROXGAP_INLINE LmCholesky cholesky() const {
    return {gram_, gram_ + padded_ * padded_, count_, padded_};
  }

  template <class Gather>
  APPROXGAP_INLINE void for_each_tile(PassGoal goal, const double* parameters,
                                      const double* direction, const Gather& gather) {
    const TrainingSettings& settings = shared_.model.settings;
    const PassJob job{tables_.network, settings.format, goal, parameters, direction};
    const Column<double> planes{gram_ + 2 * padded_ * padded_, kLmThreads};
    for (int first = 0; first < settings.batch; first += kLmThreads) {
      const SampleBlock tile = block_of_batch(planes, first, kLmThreads, settings.batch);
      for_each(tile.samples, [&](int sample) { tile.run(job, shared_.model, sample); });
      gather(tile);
      block_.barrier();
    }
  }

  // The warps take the squares in turn. The padding repeats the residuals' column.
  APPROXGAP_INLINE void add_to_gram(const SampleBlock& tile) {
    int turn = 0;
    for (int row = 0; row < padded_; row += kSquare) {
      for (int column = row; column < padded_; column += kSquare) {
        if (turn++ % kWarps != warp()) continue;
        warp_square_product(
            block_, row, column, tile.samples,
            [&](int p) {
              const Factors factors = tables_.factors[p < count_ ? p : count_];
              return JacobianColumn{tile.planes[factors.left], tile.planes[factors.right]};
            },
            [&](int i, int j, double part) {
              double& entry = gram_[i * padded_ + j];
              entry = tile.first_sample == 0 ? part : entry + part;
            });
      }
    }
  }

  Block& block_;
  LmShared& shared_;
  const PassTables& tables_;
  int count_;
  int padded_;
  double* gram_;
};

struct LmTrain {
  static constexpr int kMaxThreads = kLmThreads;
  static constexpr int kBlocksOnChip = 2;  // one works while the other's diagonal is factored
  using Shared = LmShared;

  Population<double> population;
  PassTables tables;
  double* scratch;
  long long steps;

  // For each model: the stepper's vectors, then the equations' memory.
  APPROXGAP_INLINE static long long scratch_values(int rows, int parameters) {
    const long long padded = lm_padded(parameters);
    return (kLmVectors + 2 * padded) * padded + 1LL * kPlaneCount * rows * kLmThreads;
  }

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& shared) const {
    const int index = block.index();
    const int count = tables.parameter_count;
    DeviceModel<double>& model = shared.model;
    if (block.rank() == 0) model = population.models[index];
    block.barrier();

    double* const vectors = scratch + index * scratch_values(tables.network.rows, count);
    BlockEquations<Block> equations(block, shared, tables, vectors + kLmVectors * lm_padded(count));
    LmStepper stepper(
        equations, model.settings,
        {population.parameters + index * population.parameter_stride, vectors, count});
    for (long long taken = 0; taken < steps && steps_left(model.settings, model.progress) > 0;
         ++taken) {
      const LmStep step = stepper.step(model.progress.damping);
      if (block.rank() == 0) record_lm_step(model.progress, model.settings, step);
      block.barrier();
    }
    if (block.rank() == 0) population.models[index].progress = model.progress;
  }
};

}  // namespace approxgap::gpu
