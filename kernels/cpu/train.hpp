// Trains one model on one core, a tile of its batch at a time.
#pragma once

#include "kernels/cpu/narrow_gradient.hpp"
#include "kernels/cpu/tiled_gradient.hpp"
#include "kernels/dataset.hpp"
#include "kernels/math/step_plan.hpp"
#include "kernels/math/update.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

static_assert(kTileSamples<float> <= Dataset::kOverhang, "a tile must not run past its column");

// Sums in fp32 over more tiles than this would lose digits.
constexpr int kTilesPerFlush = 16;

// Also clears the gradient for the next step.
template <class T>
APPROXGAP_INLINE void update_parameters(const TrainJob<T>& job, const UpdateRule<T> rule,
                                        const StepPlan<T> plan) {
  using V = Lanes<T>;
  for (int first = 0; first < job.padded_parameters; first += kLanes<T>) {
    ParameterState<V> state{V::load(job.parameters + first), V::load(job.first_moments + first),
                            V::load(job.second_moments + first)};
    update(state, V::load(job.gradient + first), rule, plan);
    state.value.store(job.parameters + first);
    state.first_moment.store(job.first_moments + first);
    if (is_adaptive(rule.optimizer)) state.second_moment.store(job.second_moments + first);
    V(T(0)).store(job.gradient + first);
  }
}

template <class Gradient, class T>
[[gnu::noinline]] void train_with(const TrainJob<T> job) {
  const TrainingSettings& settings = *job.settings;
  Progress& progress = *job.progress;
  const UpdateRule<T> rule = make_update_rule<T>(settings);
  Residuals<T> residuals(settings.batch);
  StepPlan<T> plan = plan_step<T>(settings, progress.steps_taken, job.node_count);
  for (long long taken = 0; taken < job.steps && steps_left(settings, progress) > 0; ++taken) {
    // Planned a step ahead, so that no work waits for the random number or the schedule.
    const StepPlan<T> next_plan = plan_step<T>(settings, progress.steps_taken + 1, job.node_count);
    if (job.operand_bits != 0)
      round_values(job.parameters, job.operands, job.padded_parameters, job.operand_bits);
    double squares = 0;
    int node = plan.first_node;
    for (int left = settings.batch, tiles = 1; left > 0; left -= kTileSamples<T>, ++tiles) {
      const int samples = left < kTileSamples<T> ? left : kTileSamples<T>;
      if (job.stop->load(std::memory_order_relaxed) != 0) {
        Gradient::flush(job);
        memset(job.gradient, 0, job.padded_parameters * sizeof(T));
        return;
      }
      Gradient::add_tile(job, job.nodes + node, samples, residuals);
      node += samples;
      if (node >= job.node_count) node -= job.node_count;
      if (samples == left || tiles % kTilesPerFlush == 0) {
        Gradient::flush(job);
        squares += residuals.take_sum();
      }
    }
    if (record_step(progress, plan.curve_bin, mean_loss(squares, settings)))
      update_parameters(job, rule, plan);
    plan = next_plan;
  }
}

template <class Act, int kWidth = kWidestNarrow, class T>
void train(const TrainJob<T>& job) {
  if constexpr (kWidth == 0) {
    train_with<TiledGradient<Act, T>>(job);
  } else if (job.narrow_width == kWidth) {
    train_with<NarrowGradient<Act, T, kWidth>>(job);
  } else {
    train<Act, kWidth - 1>(job);
  }
}

}  // namespace approxgap::cpu::APPROXGAP_ISA
