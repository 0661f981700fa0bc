// The end of a step whose gradient was found in parts: record it, then update the parameters.
#pragma once

#include "kernels/cuda/device/fused_launch.hpp"
#include "kernels/cuda/device/quad_update.hpp"

namespace approxgap::gpu {

template <class T>
struct StepOutcome {
  StepPlan<T> plan;
  UpdateRule<T> rule;
  bool taken;
};

// For each model.
template <class T>
struct RecordStep {
  FusedLaunch<T> launch;
  StepOutcome<T>* outcomes;
  int loss_place;

  APPROXGAP_INLINE void operator()(long long index) const {
    const int within = loss_place % kQuad;
    record(index, launch.gradients.of_one(index).total(loss_place - within)[within]);
  }

  APPROXGAP_INLINE void record(long long index, T squares) const {
    DeviceModel<T>& model = launch.population.models[index];
    const StepPlan<T> plan = launch.plans[index];
    const UpdateRule<T> rule = make_update_rule<T>(model.settings);
    outcomes[index] = {
        plan, rule,
        steps_left(model.settings, model.progress) > 0 &&
            record_step(model.progress, plan.curve_bin, mean_loss(squares, model.settings))};
  }
};

// For each quad of each model. What the last quad has past the parameters is never used.
template <class T>
struct UpdateParameters {
  Population<T> population;
  PartialGradients<T> gradients;
  const StepOutcome<T>* outcomes;
  int quads;

  APPROXGAP_INLINE void operator()(long long index) const {
    const int model = static_cast<int>(index) / quads;
    const int place = static_cast<int>(index) % quads * kQuad;
    const StepOutcome<T> outcome = outcomes[model];
    const QuadUpdater<T> updater(population, model, outcome.rule, outcome.plan);
    const auto moments = updater.fetch(place);
    const Quad<T> gradient = gradients.of_one(model).total(place);
    if (outcome.taken)
      updater.apply(population.parameters + model * population.parameter_stride, place, moments,
                    gradient);
  }
};

}  // namespace approxgap::gpu
