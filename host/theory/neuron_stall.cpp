#include "host/theory/neuron_stall.hpp"

#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/tools/roots.hpp>
#include <numbers>

#include "host/theory/linear_algebra.hpp"
#include "host/theory/neuron.hpp"
#include "kernels/math/activations.hpp"
#include "kernels/math/step_plan.hpp"
#include "kernels/math/update.hpp"

namespace approxgap::theory {
namespace {

double resolution(NumberFormat format) { return std::ldexp(1, -format.significand_bits); }

// The kernels' tanh is within a few ulp, so in fp64 it reaches 1 a little before the true one does.
struct ByLibraryTanh : Sigmoid {
  static Rounded<double> apply(const Rounded<double>& z) {
    const Rounded<double> half(0.5);
    return half * (Rounded<double>(1) + rounded(std::tanh((half * z).value), z.format));
  }
};

template <class Act>
double rounded_gradient(NumberFormat format, double weight, double x) {
  const Rounded<double> input = rounded(x, format);
  const Rounded<double> output = Act::apply(Rounded<double>(weight, format) * input);
  const Rounded<double> residual = output - Rounded<double>(x >= 0 ? 1 : 0);
  return (Act::backward(Rounded<double>(2) * residual, output) * input).value;
}

// From the jump outwards. No term is positive, so `enough` can end the sum early.
double mean_gradient(const NeuronArithmetic& arithmetic, double weight, int cells,
                     double enough = std::numeric_limits<double>::infinity()) {
  double sum = 0;
  for (int node = 1; node <= cells && -sum / (2 * cells + 1) < enough; ++node) {
    const double x = static_cast<double>(node) / cells;
    sum += sample_gradient(arithmetic, weight, x) + sample_gradient(arithmetic, weight, -x);
  }
  return sum / (2 * cells + 1);
}

}  // namespace

double weight_cap(NumberFormat format) { return (format.significand_bits - 1) * std::numbers::ln2; }

double sample_gradient(const NeuronArithmetic& arithmetic, double weight, double x) {
  const auto [underflow, format] = arithmetic;
  if (underflow == Underflow::kLogistic) return rounded_gradient<Sigmoid>(format, weight, x);
  if (underflow == Underflow::kTanh) return rounded_gradient<ByLibraryTanh>(format, weight, x);
  const double z = std::abs(weight * x);
  const double residual = Sigmoid::apply(-z);
  const double size = Sigmoid::backward(2 * residual, residual) * std::abs(x);
  const bool vanishes = (underflow == Underflow::kCutoff && z >= weight_cap(format)) ||
                        (underflow == Underflow::kResidual && residual < resolution(format)) ||
                        (underflow == Underflow::kSampleGradient && size < resolution(format));
  return vanishes ? 0 : -size;
}

double stall_weight(const NeuronArithmetic& arithmetic, int cells) {
  const double least = arithmetic.underflow == Underflow::kMeanGradient
                           ? resolution(arithmetic.format)
                           : std::numeric_limits<double>::denorm_min();
  const NumberFormat format =
      arithmetic.underflow >= Underflow::kLogistic ? arithmetic.format : NumberFormat{};
  double weight = 1;
  while (-mean_gradient(arithmetic, weight, cells, least) >= least)
    weight = round_to_format(weight * (1 + kStallStep), format);
  return weight;
}

double effective_half_width(const NeuronArithmetic& arithmetic, double weight) {
  const auto side_of_edge = [&](double x) {
    return sample_gradient(arithmetic, weight, x) + sample_gradient(arithmetic, weight, -x) < 0 ? -1
                                                                                                : 1;
  };
  return boost::math::tools::bisect(side_of_edge, 1 / weight, 1000 / weight,
                                    boost::math::tools::eps_tolerance<double>(20))
      .second;
}

std::vector<double> descend(TrainingSettings settings, int cells) {
  settings.batch = 1;
  ParameterState<double> state{1, 0, 0};
  std::vector<double> weights;
  for (long long step = 0; step < settings.steps; ++step) {
    const double gradient =
        mean_gradient({Underflow::kLogistic, settings.format}, state.value, cells);
    state = updated_in_format(state, round_to_format(gradient, state_format(settings)), settings,
                              plan_step<double>(settings, step, 1));
    weights.push_back(state.value);
  }
  return weights;
}

double frozen_weight(NumberFormat format, int cells) {
  // Each binade is searched from its start, since the spacing of weights doubles there.
  constexpr int kTriesInBinade = 128;
  for (int attempt = 0;; ++attempt) {
    const double weight =
        std::ldexp(1 + static_cast<double>(attempt % kTriesInBinade) / kTriesInBinade,
                   attempt / kTriesInBinade);
    const double spacing = std::ldexp(2 * resolution(format), attempt / kTriesInBinade);
    const double gradient = mean_gradient({Underflow::kLogistic, format}, weight, cells, spacing);
    if (round_to_format(weight - gradient, format) == weight) return weight;
  }
}

BiasedStall stall_with_bias(NumberFormat format, int cells) {
  // The jump is in the first cell right of 0.
  const double dx = 1.0 / cells;
  double weight = 1;
  double bias = 0;
  for (;;) {
    Matrix jacobian{2};
    std::vector<double> residuals;
    for (int node = -cells; node <= cells; ++node) {
      const double z = weight * node * dx + bias;
      if (std::abs(z) >= weight_cap(format)) continue;
      const double slope = Sigmoid::apply(z) * Sigmoid::apply(-z);
      jacobian.add_row({slope * node, slope});
      residuals.push_back(node > 0 ? -Sigmoid::apply(-z) : Sigmoid::apply(z));
    }
    if (residuals.empty()) break;
    const std::vector<double> step = solve_least_squares(jacobian, residuals);
    weight -= step[0] / dx / 8;
    bias -= step[1] / 8;
  }
  const double mean_square = boost::math::quadrature::gauss_kronrod<double, 15>::integrate(
      [&](double place) {
        return std::pow(shifted_neuron_error(weight, place * dx + bias / weight), 2);
      },
      0.0, 1.0);
  return {weight, std::sqrt(mean_square)};
}

}  // namespace approxgap::theory
