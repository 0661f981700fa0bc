#include "host/train/initialise.hpp"

#include "kernels/math/random.hpp"

namespace approxgap {
namespace {

// The steepest slope of a spread unit, across a domain of [-1, 1].
constexpr double kFirstLayerSlope = 2;

double max_slope(Activation activation) {
  return visit_activation(activation, [](auto type) { return decltype(type)::kMaxSlope; });
}

double value_at_zero(Activation activation) {
  return visit_activation(activation, [](auto type) { return decltype(type)::apply(0.0); });
}

class Initialiser {
 public:
  Initialiser(const Shape& shape, const Initialisation& how)
      : shape_(shape), how_(how), parameters_(shape.parameter_count()) {}

  std::vector<double> run() && {
    const std::vector<Layer> layers = shape_.layers();
    if (how_.scheme != "spread") {
      for (const Layer& layer : layers) draw_layer(layer, how_.scale * classic_deviation(layer), 0);
      return std::move(parameters_);
    }
    spread_first_layer(layers.front());
    // Later layers start centred on their transitions and pass signals on at about their size.
    const double gain = (shape_.activation == Activation::kRelu ? std::sqrt(2.0) : 1) /
                        max_slope(shape_.activation);
    for (std::size_t l = 1; l < layers.size(); ++l) {
      const double deviation = (l + 1 < layers.size() ? gain : 1) / std::sqrt(layers[l].inputs);
      draw_layer(layers[l], deviation, value_at_zero(shape_.activation));
    }
    return std::move(parameters_);
  }

 private:
  // Uniform on (-1, 1); each parameter has its own draw.
  [[nodiscard]] double draw(int parameter) const {
    return 2 * random_uniform(how_.seed, RandomPurpose::kWeights, parameter) - 1;
  }

  [[nodiscard]] double classic_deviation(const Layer& layer) const {
    if (how_.scheme == "glorot") return std::sqrt(2.0 / (layer.inputs + layer.outputs));
    return std::sqrt((how_.scheme == "he" ? 2.0 : 1.0) / layer.inputs);
  }

  // The bias makes a unit's sum zero when each input is `resting_input`.
  void draw_layer(const Layer& layer, double deviation, double resting_input) {
    for (int unit = 0; unit < layer.outputs; ++unit) {
      const int first = layer.offset + unit * (layer.inputs + 1);
      for (int p = first; p < first + layer.inputs; ++p) {
        parameters_[p] = std::sqrt(3.0) * deviation * draw(p);
        parameters_[first + layer.inputs] -= resting_input * parameters_[p];
      }
    }
  }

  // Each unit faces a random way, and has its transition in its own slice of the domain.
  void spread_first_layer(const Layer& layer) {
    const double steepness = how_.scale * kFirstLayerSlope / max_slope(shape_.activation);
    for (int unit = 0; unit < layer.outputs; ++unit) {
      const int first = unit * (layer.inputs + 1);
      const int bias = first + layer.inputs;
      double length = 0;
      for (int p = first; p < bias; ++p) length = std::hypot(length, draw(p));
      const double position = (2 * unit + 1 + draw(bias)) / layer.outputs - 1;
      parameters_[bias] = std::copysign(steepness, draw(first)) * position;
      for (int axis = 0; axis < layer.inputs; ++axis) {
        const double weight = steepness * draw(first + axis) / length * 2 / how_.inputs.width(axis);
        parameters_[first + axis] = weight;
        parameters_[bias] -= weight * how_.inputs.middle(axis);
      }
    }
  }

  const Shape& shape_;
  const Initialisation& how_;
  std::vector<double> parameters_;
};

}  // namespace

ModelState initial_state(const Shape& shape, const Initialisation& how) {
  const std::vector<double> zeros(shape.parameter_count());
  return {Initialiser(shape, how).run(), zeros, zeros, {}};
}

}  // namespace approxgap
