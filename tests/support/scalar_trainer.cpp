#include "tests/support/scalar_trainer.hpp"

#include <Random123/philox.h>

#include <cmath>
#include <numbers>

namespace approxgap::testing {
namespace {

using Vector = std::vector<double>;

double activate(Activation activation, double z) {
  if (activation == Activation::kRelu) return z > 0 ? z : 0;
  if (activation == Activation::kSine) return std::sin(z);
  return activation == Activation::kTanh ? std::tanh(z) : 1 / (1 + std::exp(-z));
}

double derivative(Activation activation, double z) {
  if (activation == Activation::kRelu) return z > 0 ? 1 : 0;
  if (activation == Activation::kSine) return std::cos(z);
  if (activation == Activation::kTanh) return std::pow(std::cosh(z), -2);
  return 0.25 * std::pow(std::cosh(z / 2), -2);
}

double rounded(double value, int bits) {
  if (bits == 0) return value;
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, bits)), exponent - bits);
}

// A mixed precision has only the rounded output to take the derivative from.
double derivative(Activation activation, double z, int bits) {
  if (bits == 0 || activation == Activation::kRelu || activation == Activation::kSine)
    return derivative(activation, z);
  const double output = rounded(activate(activation, z), bits);
  return activation == Activation::kTanh ? 1 - output * output : output * (1 - output);
}

struct ForwardPass {
  std::vector<Vector> inputs;  // of each layer, with a 1 for the bias
  std::vector<Vector> sums;
};

ForwardPass run_forward(const Shape& shape, const Vector& parameters, Vector values, int bits = 0) {
  std::vector<int> widths = shape.hidden;
  widths.push_back(1);
  ForwardPass pass;
  std::size_t next = 0;
  for (const int width : widths) {
    values.push_back(1);
    Vector sums(width);
    for (double& sum : sums) {
      for (const double value : values) sum += rounded(parameters.at(next++), bits) * value;
    }
    pass.inputs.push_back(values);
    pass.sums.push_back(sums);
    values.clear();
    for (const double sum : sums) values.push_back(rounded(activate(shape.activation, sum), bits));
  }
  return pass;
}

double rate_at(const TrainingSettings& settings, double step) {
  const auto warmup = static_cast<double>(settings.warmup);
  if (step < warmup) return settings.learning_rate * (step + 1) / warmup;
  const double done = (step - warmup) / (static_cast<double>(settings.steps) - warmup);
  double factor = 1;
  if (settings.schedule == Schedule::kCosine)
    factor = std::pow(std::cos(std::numbers::pi * done / 2), 2);
  if (settings.schedule == Schedule::kLinear) factor = 1 - done;
  if (settings.schedule == Schedule::kExponential) factor = std::pow(1000, -done);
  return settings.learning_rate * factor;
}

// As docs/method.md specifies it.
std::vector<Sample> batch_at(const Model& model, long long step) {
  const Dataset& data = *model.data;
  const auto bits = r123::Philox4x32()({{static_cast<std::uint32_t>(step), 0, 1, 0}},
                                       {{static_cast<std::uint32_t>(model.settings.seed), 0}});
  const double uniform = std::ldexp(bits[0], -32) + std::ldexp((bits[1] >> 12) + 0.5, -52);
  const int first =
      model.settings.batch < data.size() ? static_cast<int>(uniform * data.size()) : 0;
  std::vector<Sample> batch;
  for (int k = 0; k < model.settings.batch; ++k) {
    const int node = (first + k) % data.size();
    Sample& sample = batch.emplace_back(Sample{{}, data.values()[node]});
    for (int axis = 0; axis < data.inputs(); ++axis) {
      sample.point.push_back(data.columns<double>()[axis * data.stride() + node]);
    }
  }
  return batch;
}

}  // namespace

double scalar_output(const Shape& shape, const Vector& parameters, const Vector& point) {
  return run_forward(shape, parameters, point).sums.back()[0];
}

LossAndGradient scalar_gradient(const Shape& shape, const Vector& parameters,
                                const std::vector<Sample>& batch, int bits) {
  LossAndGradient result{0, Vector(parameters.size())};
  const auto count = static_cast<double>(batch.size());
  for (const Sample& sample : batch) {
    const ForwardPass pass = run_forward(shape, parameters, sample.point, bits);
    const double residual = pass.sums.back()[0] - sample.value;
    result.loss += residual * residual / count;

    Vector deltas{2 * residual / count};
    std::size_t start = parameters.size();
    for (std::size_t layer = pass.inputs.size(); layer-- > 0;) {
      const Vector& inputs = pass.inputs[layer];
      start -= inputs.size() * deltas.size();
      for (double& delta : deltas) delta = rounded(delta, bits);
      Vector earlier(inputs.size());
      for (std::size_t p = 0; p < inputs.size() * deltas.size(); ++p) {
        result.gradient[start + p] += deltas[p / inputs.size()] * inputs[p % inputs.size()];
        earlier[p % inputs.size()] +=
            deltas[p / inputs.size()] * rounded(parameters[start + p], bits);
      }
      earlier.pop_back();
      for (std::size_t i = 0; i < earlier.size() && layer > 0; ++i) {
        earlier[i] *= derivative(shape.activation, pass.sums[layer - 1][i], bits);
      }
      deltas = earlier;
    }
  }
  return result;
}

ModelState scalar_train(const Shape& shape, const Model& model, int bits) {
  const TrainingSettings& settings = model.settings;
  ModelState state = model.state;
  for (long long& step = state.progress.steps_taken; step < settings.steps; ++step) {
    const auto [loss, gradient] =
        scalar_gradient(shape, state.parameters, batch_at(model, step), bits);
    state.progress.loss_sums[step * kCurveBins / settings.steps] += loss;
    const double rate = rate_at(settings, static_cast<double>(step));
    for (std::size_t p = 0; p < gradient.size(); ++p) {
      const double g = gradient[p] + settings.weight_decay * state.parameters[p];
      double& m = state.first_moments[p];
      double& v = state.second_moments[p];
      if (settings.optimizer == Optimizer::kSgd) {
        m = settings.momentum * m + g;
        state.parameters[p] -= rate * m;
      } else {
        m = settings.beta1 * m + (1 - settings.beta1) * g;
        v = settings.beta2 * v + (1 - settings.beta2) * g * g;
        state.parameters[p] -=
            rate * m / (1 - std::pow(settings.beta1, step + 1)) /
            (std::sqrt(v / (1 - std::pow(settings.beta2, step + 1))) + settings.eps);
      }
    }
  }
  return state;
}

}  // namespace approxgap::testing
