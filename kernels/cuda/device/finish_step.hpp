// The end of a step whose gradient was found in parts: record it, then update the parameters.
#pragma once

#include "kernels/cuda/device/fused_launch.hpp"
#include "kernels/cuda/device/plan_steps.hpp"

namespace approxgap::gpu {

template <class T>
struct StepOutcome {
  StepPlan<T> plan;
  bool taken;
};

// For each model. Also plans its next step.
template <class T>
struct RecordStep {
  PlanSteps<T> planner;
  PartialGradients<T> gradients;
  StepOutcome<T>* outcomes;
  int parameter_count;

  APPROXGAP_INLINE void operator()(long long index) const {
    DeviceModel<T>& model = planner.models[index];
    const StepPlan<T> plan = planner.plans[index];
    const double loss = mean_loss(gradients.total(index, parameter_count), model.settings);
    outcomes[index] = {plan, steps_left(model.settings, model.progress) > 0 &&
                                 record_step(model.progress, plan.curve_bin, loss)};
    planner(index);
  }
};

// For each parameter of each model.
template <class T>
struct UpdateParameters {
  Population<T> population;
  PartialGradients<T> gradients;
  const StepOutcome<T>* outcomes;
  int parameter_count;

  APPROXGAP_INLINE void operator()(long long index) const {
    const long long model = index / parameter_count;
    const int parameter = static_cast<int>(index % parameter_count);
    if (!outcomes[model].taken) return;
    ParameterState<T> state = population.load(model, parameter);
    update(state, gradients.total(model, parameter),
           make_update_rule<T>(population.models[model].settings), outcomes[model].plan);
    population.store(model, parameter, state);
  }
};

}  // namespace approxgap::gpu
