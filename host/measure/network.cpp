#include "host/measure/network.hpp"

namespace approxgap {

bool Network::is_finite() const {
  return std::ranges::all_of(parameters, [](double value) { return std::isfinite(value); });
}

double Network::largest_weight() const {
  if (!is_finite()) return std::numeric_limits<double>::infinity();
  double largest = 0;
  for (const Layer& layer : shape.layers()) {
    const double* unit = parameters.data() + layer.offset;
    for (int output = 0; output < layer.outputs; ++output, unit += layer.inputs + 1) {
      for (int i = 0; i < layer.inputs; ++i) largest = std::max(largest, std::abs(unit[i]));
    }
  }
  return largest;
}

Network Scaling::unscale(const Shape& shape, std::vector<double> parameters) const {
  double* unit = parameters.data();
  for (int output = 0; output < shape.hidden.front(); ++output, unit += shape.inputs + 1) {
    for (int axis = 0; axis < shape.inputs; ++axis) {
      unit[axis] /= input_scale[axis];
      unit[shape.inputs] -= unit[axis] * input_centre[axis];
    }
  }
  for (double& value : std::span(parameters).last(shape.hidden.back() + 1)) value *= value_scale;
  parameters.back() += value_centre;
  return {shape, std::move(parameters)};
}

}  // namespace approxgap
