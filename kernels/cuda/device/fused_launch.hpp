// What the two fused kernels take. Either can run in two ways: whole, when a block or a cluster
// trains one model for many steps; or stepwise, when a block finds the gradient of one part of one
// batch.
#pragma once

#include "kernels/cuda/device/population.hpp"
#include "kernels/cuda/device/quad.hpp"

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

  [[nodiscard]] APPROXGAP_INLINE PartialGradients of_one(long long model) const {
    return {of(model, 0), stride, parts, samples_per_part};
  }

  // Of the first model. Parts are added in their order, but loaded a few at a time.
  [[nodiscard]] APPROXGAP_INLINE Quad<T> total(int place) const {
    constexpr int kTogether = 4;
    Quad<T> sum{};
    APPROXGAP_NO_UNROLL
    for (int first = 0; first < parts; first += kTogether) {
      Quad<T> loaded[kTogether] = {};
      APPROXGAP_UNROLL
      for (int k = 0; k < kTogether; ++k) {
        if (first + k < parts) loaded[k] = load_quad(of(0, first + k) + place);
      }
      APPROXGAP_UNROLL
      for (const Quad<T>& part : loaded) sum += part;
    }
    return sum;
  }
};

template <class T>
struct FusedLaunch {
  Population<T> population;
  PartialGradients<T> gradients;
  const StepPlan<T>* plans;  // steps + 1 for each model
  int steps;                 // 0 to run stepwise

  [[nodiscard]] APPROXGAP_INLINE int steps_for(const DeviceModel<T>& model) const {
    const long long left = steps_left(model.settings, model.progress);
    return left < steps ? static_cast<int>(left) : steps;
  }
};

}  // namespace approxgap::gpu
