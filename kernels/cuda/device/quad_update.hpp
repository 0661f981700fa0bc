// The optimiser's step for a quad of parameters.
#pragma once

#include "kernels/cuda/device/population.hpp"
#include "kernels/cuda/device/quad.hpp"

namespace approxgap::gpu {

// One model's moments, in global memory. Only Adam touches the second.
template <class T>
class QuadUpdater {
 public:
  struct Moments {
    Quad<T> first;
    Quad<T> second;
  };

  APPROXGAP_INLINE QuadUpdater(const Population<T>& population, long long model,
                               const UpdateRule<T>& rule, const StepPlan<T>& plan)
      : first_(population.first_moments + model * population.parameter_stride),
        second_(population.second_moments + model * population.parameter_stride),
        rule_(rule),
        plan_(plan) {}

  [[nodiscard]] APPROXGAP_INLINE Moments fetch(int place) const {
    // Plain SGD forgets the last step.
    return {rule_.first_decay != 0 ? load_quad(first_ + place) : Quad<T>{},
            is_adaptive(rule_.optimizer) ? load_quad(second_ + place) : Quad<T>{}};
  }

  APPROXGAP_INLINE void apply(T* parameters, int place, const Moments& moments,
                              const Quad<T>& gradient) const {
    store_quad(updated(place, load_quad(parameters + place), moments, gradient),
               parameters + place);
  }

  // Stores the new moments.
  [[nodiscard]] APPROXGAP_INLINE Quad<T> updated(int place, Quad<T> values, Moments moments,
                                                 const Quad<T>& gradient) const {
    APPROXGAP_UNROLL
    for (int k = 0; k < kQuad; ++k) {
      ParameterState<T> state{values[k], moments.first[k], moments.second[k]};
      update(state, gradient[k], rule_, plan_);
      values[k] = state.value;
      moments.first[k] = state.first_moment;
      moments.second[k] = state.second_moment;
    }
    store_quad(moments.first, first_ + place);
    if (is_adaptive(rule_.optimizer)) store_quad(moments.second, second_ + place);
    return values;
  }

 private:
  T* first_;
  T* second_;
  UpdateRule<T> rule_;
  StepPlan<T> plan_;
};

}  // namespace approxgap::gpu
