// Where a slot's gradient goes. If the slot has the whole batch, that is straight into the update,
// and the gradient is never stored.
#pragma once

#include "kernels/cuda/device/finish_step.hpp"

namespace approxgap::gpu {

template <class T>
struct GradientSink {
  Population<T> population;
  PartialGradients<T> gradients;
  const StepOutcome<T>* outcomes;  // only if a slot has the whole batch
  bool accumulate;

  struct Fetched {
    Quad<T> values;  // the parameters, or the gradient so far
    typename QuadUpdater<T>::Moments moments;
  };

  struct OfSlot {
    T* values;
    QuadUpdater<T> updater;
    bool updates;
    bool uses_values;

    [[nodiscard]] APPROXGAP_INLINE Fetched fetch(int place) const {
      Fetched fetched{};
      if (uses_values) fetched.values = load_quad(values + place);
      if (updates) fetched.moments = updater.fetch(place);
      return fetched;
    }

    APPROXGAP_INLINE void take(int place, Fetched fetched, const Quad<T>& gradient) const {
      if (!updates) {
        fetched.values += gradient;
        store_quad(fetched.values, values + place);
      } else if (uses_values) {
        store_quad(updater.updated(place, fetched.values, fetched.moments, gradient),
                   values + place);
      }
    }
  };

  [[nodiscard]] APPROXGAP_INLINE OfSlot of(int slot) const {
    if (outcomes == nullptr)
      return {gradients.of(0, slot), {population, 0, {}, {}}, false, accumulate};
    const StepOutcome<T>& outcome = outcomes[slot];
    return {population.parameters + slot * population.parameter_stride,
            {population, slot, outcome.rule, outcome.plan},
            true,
            outcome.taken};
  }
};

}  // namespace approxgap::gpu
