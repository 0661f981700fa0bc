#include "host/measure/network.hpp"

#include "kernels/cpu/cpu_backend.hpp"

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

void Network::scale_output(double factor) {
  for (double& value : std::span(parameters).last(shape.hidden.back() + 1)) value *= factor;
}

std::vector<double> values_at(const Network& network, std::span<const double> columns,
                              std::size_t count) {
  std::vector<double> values(count);
  make_cpu_backend()->evaluate(
      network.shape,
      std::array{PointQuery{network.parameters, columns.data(), std::ssize(values), values}});
  return values;
}

std::vector<double> values_on(const Network& network, const TensorGrid& grid) {
  const std::size_t count = grid.size();
  std::vector<double> columns(kMaxInputs * count);
  grid.for_each([&](std::size_t index, const Point& point) {
    for (int axis = 0; axis < kMaxInputs; ++axis) columns[axis * count + index] = point[axis];
  });
  return values_at(network, columns, count);
}

Network side_by_side(const Network& left, const Network& right) {
  Network both{left.shape, {}};
  std::ranges::transform(left.shape.hidden, right.shape.hidden, both.shape.hidden.begin(),
                         std::plus());
  both.parameters.resize(both.shape.parameter_count());
  const std::vector<Layer> layers = both.shape.layers();
  for (const Network* part : {&left, &right}) {
    const double* unit = part->parameters.data();
    const std::vector<Layer> own_layers = part->shape.layers();
    for (std::size_t l = 0; l < layers.size(); ++l) {
      // The inputs and the output are shared, so there the two blocks coincide.
      const Layer& whole = layers[l];
      const Layer& own = own_layers[l];
      const int first_row = part == &left ? 0 : whole.outputs - own.outputs;
      const int first_column = part == &left ? 0 : whole.inputs - own.inputs;
      for (int row = first_row; row < first_row + own.outputs; ++row, unit += own.inputs + 1) {
        double* to = both.parameters.data() + whole.offset + row * (whole.inputs + 1);
        std::copy_n(unit, own.inputs, to + first_column);
        to[whole.inputs] += unit[own.inputs];
      }
    }
  }
  return both;
}

Box Scaling::scaled_box(Box box) const {
  for (int axis = 0; axis < box.dimensions; ++axis) {
    box.lower[axis] = scaled_input(axis, box.lower[axis]);
    box.upper[axis] = scaled_input(axis, box.upper[axis]);
  }
  return box;
}

Network Scaling::unscale(Network trained) const {
  const Shape& shape = trained.shape;
  double* unit = trained.parameters.data();
  for (int output = 0; output < shape.hidden.front(); ++output, unit += shape.inputs + 1) {
    for (int axis = 0; axis < shape.inputs; ++axis) {
      unit[axis] /= input_scale[axis];
      unit[shape.inputs] -= unit[axis] * input_centre[axis];
    }
  }
  trained.scale_output(value_scale);
  trained.parameters.back() += value_centre;
  return trained;
}

}  // namespace approxgap
