// A group of same-shaped models in device memory.
#pragma once

#include "kernels/math/update.hpp"

namespace approxgap::gpu {

constexpr int kWarpSize = 32;

template <int kInputs, int kOutputs, int... kRest>
APPROXGAP_INLINE constexpr int count_parameters() {
  if constexpr (sizeof...(kRest) == 0) {
    return kOutputs * (kInputs + 1);
  } else {
    return kOutputs * (kInputs + 1) + count_parameters<kOutputs, kRest...>();
  }
}

// Every lane gets the sum.
template <class Block, class T>
APPROXGAP_INLINE T sum_over_warp(Block& block, T value) {
  for (int mask = 1; mask < kWarpSize; mask *= 2) value += block.shuffle_xor(value, mask);
  return value;
}

template <class T>
struct DeviceModel {
  TrainingSettings settings;
  Progress progress;
  const T* nodes;
  long long node_stride;
  int node_count;

  // The node that stands at `sample` in a batch. Padding past the batch repeats a real node.
  [[nodiscard]] APPROXGAP_INLINE int node_of(int first_node, int sample) const {
    const int node = first_node + (sample < settings.batch ? sample : 0);
    return node < node_count ? node : node - node_count;
  }
};

template <class T>
struct Population {
  DeviceModel<T>* models;
  T* parameters;
  T* first_moments;
  T* second_moments;
  long long parameter_stride;  // between models

  [[nodiscard]] APPROXGAP_INLINE ParameterState<T> load(long long model, int parameter) const {
    const long long at = model * parameter_stride + parameter;
    return {parameters[at], first_moments[at], second_moments[at]};
  }

  APPROXGAP_INLINE void store(long long model, int parameter,
                              const ParameterState<T>& state) const {
    const long long at = model * parameter_stride + parameter;
    parameters[at] = state.value;
    first_moments[at] = state.first_moment;
    second_moments[at] = state.second_moment;
  }
};

}  // namespace approxgap::gpu
