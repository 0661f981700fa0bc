// What the two fused kernels take. Either can run in two ways: whole, when a block trains one
// model for many steps; or in parts, when a block finds the gradient of one part of one batch.
#pragma once

#include "kernels/cuda/device/population.hpp"

namespace approxgap::gpu {

// For each model and part, a gradient laid out like the parameters, and after it the sum of the
// squared residuals.
template <class T>
struct PartialGradients {
  T* data;
  long long stride;
  int parts;
  int samples_per_part;

  [[nodiscard]] APPROXGAP_INLINE T* of(long long model, int part) const {
    return data + (model * parts + part) * stride;
  }

  [[nodiscard]] APPROXGAP_INLINE T total(long long model, int entry) const {
    T sum = of(model, 0)[entry];
    for (int part = 1; part < parts; ++part) sum += of(model, part)[entry];
    return sum;
  }
};

template <class T>
struct FusedLaunch {
  Population<T> population;
  PartialGradients<T> gradients;
  const StepPlan<T>* plans;  // steps + 1 for each model
  int steps;                 // 0 to run in parts

  [[nodiscard]] APPROXGAP_INLINE int steps_for(const DeviceModel<T>& model) const {
    const long long left = steps_left(model.settings, model.progress);
    return left < steps ? static_cast<int>(left) : steps;
  }
};

}  // namespace approxgap::gpu
