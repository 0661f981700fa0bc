// The memory of a layered step.
#pragma once

#include "kernels/cuda/device/hidden_layer.hpp"
#include "kernels/cuda/device/tensor_layout.hpp"
#include "kernels/cuda/parameter_places.hpp"
#include "kernels/shape.hpp"

namespace approxgap::gpu {

// Of one hidden layer: a row of weights for each unit, unless it is the first; then their quads.
struct LayerPlaces {
  int first_weight;
  int row_stride;
  int first_quad;
};

inline std::vector<LayerPlaces> layer_places(const Shape& shape) {
  std::vector<LayerPlaces> layers;
  int next = 0;
  int inputs = 0;
  for (const int units : shape.hidden) {
    layers.push_back({next, inputs, next + inputs * padded_units(units)});
    inputs = padded_units(units);
    next = layers.back().first_quad + inputs * kQuad;
  }
  return layers;
}

inline int layered_parameter_values(const Shape& shape) {
  return layer_places(shape).back().first_quad +
         (2 * padded_units(shape.hidden.back()) + 1) * kQuad;
}

inline ParameterPlaces layered_places(const Shape& shape) {
  ParameterPlaces result{layered_parameter_values(shape)};
  const std::vector<LayerPlaces> places = layer_places(shape);
  for (std::size_t l = 0; l < places.size(); ++l) {
    for (int unit = 0; unit < shape.hidden[l]; ++unit) {
      const int quad = places[l].first_quad + unit * kQuad;
      const int row = l == 0 ? quad : places[l].first_weight + unit * places[l].row_stride;
      for (int input = 0; input < (l == 0 ? shape.inputs : shape.hidden[l - 1]); ++input)
        result.places.push_back(row + input);
      result.places.push_back(quad + kBiasInQuad);
    }
  }
  const int padded = padded_units(shape.hidden.back());
  for (int input = 0; input < shape.hidden.back(); ++input)
    result.places.push_back(output_quad(places.back().first_quad, padded, input));
  result.places.push_back(output_quad(places.back().first_quad, padded, padded));
  return result;
}

// Of one slot: the samples' own, two sets of deltas, and each layer's.
inline int layered_rows(const Shape& shape) {
  int rows = kQuad + 2 * padded_units(shape.widest_layer());
  for (const int units : shape.hidden) rows += layer_rows(units, needs_input(shape.activation));
  return rows;
}

}  // namespace approxgap::gpu
