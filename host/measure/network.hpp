#pragma once

#include <vector>

#include "host/numerics/box.hpp"
#include "kernels/shape.hpp"

namespace approxgap {

// A network from a target's own coordinates to its own values.
struct Network {
  Shape shape;
  std::vector<double> parameters;

  [[nodiscard]] bool is_finite() const;
  [[nodiscard]] double largest_weight() const;  // biases apart
};

// What a network is trained on: (x - centre) / scale, for each input and for the value.
struct Scaling {
  Point input_centre{0, 0, 0};
  Point input_scale{1, 1, 1};
  double value_centre = 0;
  double value_scale = 1;

  [[nodiscard]] double scaled_input(int axis, double x) const {
    return (x - input_centre[axis]) / input_scale[axis];
  }
  [[nodiscard]] double scaled_value(double value) const {
    return (value - value_centre) / value_scale;
  }

  // Folds the scaling into the first and last layers of a trained network.
  [[nodiscard]] Network unscale(const Shape& shape, std::vector<double> parameters) const;
};

}  // namespace approxgap
