// The activations as each back end computes them in training, against long double.
#include <cmath>

#include "tests/support/backends.hpp"

namespace approxgap::testing {
namespace {

using Activations = BackendTest;
APPROXGAP_ON_EVERY_BACKEND(Activations);

constexpr int kUnits = kMaxWidth;

// With biases z, no weights and a residual of 1/2, the output layer's gradient is act(z).
std::vector<double> activate(Backend& backend, Activation activation, Precision precision,
                             const std::vector<double>& zs) {
  const Shape shape{1, {kUnits}, activation};
  const std::vector<double> zeros(shape.parameter_count());
  Model model{{.optimizer = Optimizer::kSgd, .steps = 1},
              std::make_shared<Dataset>(1, std::array{0.0, -0.5}),
              {zeros, zeros, zeros, {}}};
  for (std::size_t unit = 0; unit < zs.size(); ++unit)
    model.state.parameters[2 * unit + 1] = zs[unit];
  const std::vector<double> gradient =
      train(backend, shape, precision, {model})[0].state.first_moments;
  return {gradient.end() - kUnits - 1, gradient.end() - 1};
}

template <class T>
double ulps_between(double found, long double exact) {
  const T rounded = std::abs(static_cast<T>(exact));
  return static_cast<double>(std::abs(found - exact) / (std::nextafter(rounded, T(2)) - rounded));
}

template <class T>
void expect_accurate(Backend& backend, Precision precision) {
  const double underflow = kIsSingle<T> ? 110 : 750;
  for (const double reach : {1e-30, 1e-4, 0.5, 3.0, 20.0, 45.0, underflow, 1e30}) {
    std::vector<double> zs(kUnits);
    for (int k = 0; k < kUnits; ++k) zs[k] = static_cast<T>(reach * (2 * (k + 0.377) / kUnits - 1));
    const std::vector<double> sigmoids = activate(backend, Activation::kSigmoid, precision, zs);
    const std::vector<double> tanhs = activate(backend, Activation::kTanh, precision, zs);
    for (int k = 0; k < kUnits; ++k) {
      const long double z = zs[k];
      ASSERT_LE(ulps_between<T>(sigmoids[k], 1 / (1 + std::exp(-z))), 4) << "sigmoid of " << zs[k];
      ASSERT_LE(ulps_between<T>(tanhs[k], std::tanh(z)), 4) << "tanh of " << zs[k];
      ASSERT_LE(std::max(sigmoids[k], std::abs(tanhs[k])), 1) << zs[k];
    }
  }
}

template <class T>
void expect_accurate_sine(Backend& backend, Precision precision, double range) {
  for (const double reach : {1e-20, 2.0, 40.0, range, 1e30}) {
    std::vector<double> zs(kUnits);
    for (int k = 0; k < kUnits; ++k) zs[k] = static_cast<T>(reach * (2 * (k + 0.377) / kUnits - 1));
    const std::vector<double> sines = activate(backend, Activation::kSine, precision, zs);
    const double bound = 4 * std::numeric_limits<T>::epsilon() * std::min(reach, 1.0);
    for (int k = 0; k < kUnits; ++k) {
      const double exact = reach <= range ? std::sin(zs[k]) : std::clamp(sines[k], -1.0, 1.0);
      ASSERT_NEAR(sines[k], exact, bound) << zs[k];
    }
  }
}

TEST_P(Activations, TheSineIsAccurateInItsRangeAndBoundedBeyond) {
  expect_accurate_sine<float>(backend(), Precision::kFp32, 1e4);
  expect_accurate_sine<double>(backend(), Precision::kFp64, 1e8);
}

TEST_P(Activations, AreWithinFourUlpInFp32DownToSubnormals) {
  expect_accurate<float>(backend(), Precision::kFp32);
}

TEST_P(Activations, AreWithinFourUlpInFp64DownToSubnormals) {
  expect_accurate<double>(backend(), Precision::kFp64);
}

}  // namespace
}  // namespace approxgap::testing
