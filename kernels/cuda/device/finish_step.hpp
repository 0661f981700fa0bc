// The end of a step whose gradient was found in parts: record it, then update the parameters.
#pragma once

#include "kernels/cuda/device/fused_launch.hpp"
#include "kernels/cuda/device/plan_steps.hpp"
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
  PlanSteps<T> planner;
  PartialGradients<T> gradients;
  StepOutcome<T>* outcomes;
  int loss_place;

  APPROXGAP_INLINE void operator()(long long index) const {
    DeviceModel<T>& model = planner.models[index];
    const StepPlan<T> plan = planner.plans[index];
    const UpdateRule<T> rule = make_update_rule<T>(model.settings);
    const int within = loss_place % kQuad;
    const double loss =
        mean_loss(gradients.of_one(index).total(loss_place - within)[within], model.settings);
    outcomes[index] = {plan, rule,
                       steps_left(model.settings, model.progress) > 0 &&
                           record_step(model.progress, plan.curve_bin, loss)};
  }
};

// Plans each model's next step, which takes as long as all the rest. Then updates each quad of each
// model; what the last quad has past the parameters is never used.
template <class T>
struct UpdateParameters {
  PlanSteps<T> planner;
  Population<T> population;
  PartialGradients<T> gradients;
  const StepOutcome<T>* outcomes;
  int models;
  int quads;

  [[nodiscard]] long long count() const { return models * (1LL + quads); }

  APPROXGAP_INLINE void operator()(long long index) const {
    if (index < models) return planner(index);
    const int model = static_cast<int>(index - models) / quads;
    const int place = static_cast<int>(index - models) % quads * kQuad;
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
