#include "host/theory/neuron.hpp"

#include <boost/math/tools/roots.hpp>
#include <numbers>
#include <numeric>

namespace approxgap::theory {

Network neuron_network(double weight) {
  return {{1, {1}, Activation::kSigmoid}, {weight, 0, 1, 0}};
}

double neuron_error(double weight) {
  const double bracket =
      std::numbers::ln2 - std::log1p(std::exp(-weight)) - 0.5 + Sigmoid::apply(-weight);
  return std::sqrt(2 * bracket / weight);
}

double shifted_neuron_error(double weight, double shift) {
  const double z = std::abs(weight * shift);
  return std::sqrt((z + 2 * std::log1p(std::exp(-z)) - 1) / weight);
}

double regularised_weight(int power, double decay) {
  const auto slope = [&](double weight) {
    const double error = neuron_error(weight);
    const double of_square = (2 * std::pow(Sigmoid::apply(-weight), 2) - error * error) / weight;
    return 0.5 * power * std::pow(error, power - 2) * of_square + 2 * decay * weight;
  };
  std::uintmax_t most_steps = 200;
  const auto [low, high] = boost::math::tools::bracket_and_solve_root(
      slope, 1.0, 2.0, true, boost::math::tools::eps_tolerance<double>(50), most_steps);
  return std::midpoint(low, high);
}

double asymptotic_regularised_weight(int power, double decay) {
  return std::pow(power * std::pow(kStepConstant, 0.5 * power) / (4 * decay), 2.0 / (4 + power));
}

}  // namespace approxgap::theory
