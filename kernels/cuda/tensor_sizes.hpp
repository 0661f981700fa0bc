// The tensor kernel's memory, for a shape that is known only at run time.
#pragma once

#include "kernels/cuda/device/tensor_train.hpp"
#include "kernels/cuda/parameter_places.hpp"
#include "kernels/shape.hpp"

namespace approxgap::gpu {

// The registers hold a panel for so many warps.
template <class T>
constexpr int kTensorWarpsOnChip = kIsSingle<T> ? 16 : 8;

// The fewest that take the groups in as few turns as the most would.
template <class T>
constexpr int tensor_warps(int widest_layer) {
  const int groups = ceil_div(widest_layer, kGroupUnits);
  return ceil_div(groups, ceil_div(groups, kTensorWarpsOnChip<T>));
}

inline std::vector<TensorLayout> tensor_layouts(const Shape& shape) {
  std::vector<TensorLayout> layouts;
  for (const Layer& layer : shape.layers())
    layouts.push_back({LayerKind::kInner, layer.inputs, layer.outputs});
  layouts.front().kind = LayerKind::kFirst;
  layouts.back().kind = LayerKind::kOutput;
  return layouts;
}

inline ParameterPlaces tensor_places(const Shape& shape) {
  ParameterPlaces result;
  for (const TensorLayout& layout : tensor_layouts(shape)) {
    for (int output = 0; output < layout.outputs; ++output) {
      for (int input = 0; input <= layout.inputs; ++input)
        result.places.push_back(result.values + layout.place(output, input));
    }
    result.values += layout.values();
  }
  return result;
}

inline int tensor_parameter_values(const Shape& shape) {
  int values = 0;
  for (const TensorLayout& layout : tensor_layouts(shape)) values += layout.values();
  return values;
}

inline int tensor_row_values(const Shape& shape) {
  int rows = ceil_div(shape.hidden.back(), kGroupUnits);
  for (const int units : shape.hidden) rows += layer_rows(units, needs_input(shape.activation));
  return rows * kUnitStride;
}

// As TensorTrain::shared_bytes, which the kernel's source asserts.
template <class T>
long long tensor_shared_bytes(const Shape& shape, bool resident, int teams) {
  const int warps = tensor_warps<T>(shape.widest_layer());
  const long long parameters = resident ? tensor_parameter_values(shape) : 0;
  const long long rows = tensor_row_values(shape);
  const long long team =
      parameters + kQuad + rows + warps * (shape.inputs + 1) * kTensorTileSamples;
  const long long values = std::max<long long>(parameters, kQuad) + teams * team;
  return round_up<long long>(sizeof(DeviceModel<T>), alignof(Quad<T>)) +
         values * static_cast<long long>(sizeof(T));
}

}  // namespace approxgap::gpu
