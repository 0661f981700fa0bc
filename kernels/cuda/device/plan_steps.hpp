// Plans the coming steps of every model in parallel, which keeps the schedule's cosine and the
// random numbers off the training kernel's critical path.
#pragma once

#include "kernels/cuda/device/population.hpp"
#include "kernels/math/step_plan.hpp"

namespace approxgap::gpu {

template <class T>
struct PlanSteps {
  DeviceModel<T>* models;
  StepPlan<T>* plans;
  int plans_per_model;  // that lie together; each later set of these follows the models' last
  int model_count;

  APPROXGAP_INLINE void operator()(long long index) const {
    const DeviceModel<T>& model = models[index / plans_per_model % model_count];
    const long long step = model.progress.steps_taken + index % plans_per_model +
                           index / plans_per_model / model_count * plans_per_model;
    const long long last = model.settings.steps - 1;
    plans[index] = plan_step<T>(model.settings, step < last ? step : last, model.node_count);
  }
};

}  // namespace approxgap::gpu
