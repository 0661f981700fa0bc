#include "kernels/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace approxgap {

std::vector<Layer> Shape::layers() const {
  std::vector<Layer> result;
  Layer layer{.inputs = inputs, .outputs = 0, .offset = 0};
  for (std::size_t index = 0; index <= hidden.size(); ++index) {
    layer.outputs = index < hidden.size() ? hidden[index] : 1;
    result.push_back(layer);
    layer.offset += layer.outputs * (layer.inputs + 1);
    layer.inputs = layer.outputs;
  }
  return result;
}

int Shape::parameter_count() const {
  const Layer output = layers().back();
  return output.offset + output.inputs + 1;
}

int Shape::hidden_units() const { return std::accumulate(hidden.begin(), hidden.end(), 0); }

int Shape::widest_layer() const { return *std::max_element(hidden.begin(), hidden.end()); }

std::string Shape::describe() const {
  return fmt::format("{}-{}-1 {}", inputs, fmt::join(hidden, "-"), activation_name(activation));
}

std::string activation_name(Activation activation) {
  return visit_activation(activation, [](auto type) { return decltype(type)::kName; });
}

std::string optimizer_name(Optimizer optimizer) {
  if (optimizer == Optimizer::kLm) return "lm";
  return visit_descent(optimizer, [](auto type) { return decltype(type)::kName; });
}

}  // namespace approxgap
