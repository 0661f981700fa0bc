#pragma once

#include <vector>

#include "host/numerics/box.hpp"
#include "kernels/shape.hpp"

namespace approxgap {

struct Network {
  Shape shape;
  std::vector<double> parameters;

  [[nodiscard]] bool is_finite() const;
  [[nodiscard]] double largest_weight() const;  // biases apart

  void scale_output(double factor);
};

// On the CPU. `columns` has one of `count` for each input.
std::vector<double> values_at(const Network& network, std::span<const double> columns,
                              std::size_t count);
std::vector<double> values_on(const Network& network, const TensorGrid& grid);

// One network whose output is the sum of two of the same depth and activation.
Network side_by_side(const Network& left, const Network& right);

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

  [[nodiscard]] Box scaled_box(Box box) const;

  // The network from the target's own coordinates to its own values.
  [[nodiscard]] Network unscale(Network trained) const;
};

}  // namespace approxgap
