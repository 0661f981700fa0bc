#include "host/theory/polynomial_fits.hpp"

#include <boost/math/special_functions/legendre.hpp>
#include <numbers>

#include "host/numerics/gauss_rule.hpp"
#include "host/numerics/lattice.hpp"
#include "host/theory/linear_algebra.hpp"
#include "kernels/math/activations.hpp"

namespace approxgap::theory {
namespace {

// The rows of a least-squares problem, each times the root of its weight.
struct Equations {
  Matrix basis;
  std::vector<double> values = {};

  void add(const Target& target, double x, double weight) {
    for (int degree = 0; degree < basis.columns; ++degree)
      basis.values.push_back(std::sqrt(weight * (degree + 0.5)) *
                             boost::math::legendre_p(degree, x));
    values.push_back(std::sqrt(weight) * value_at(target, {x}));
  }

  [[nodiscard]] std::vector<double> residuals(const std::vector<double>& coefficients) const {
    std::vector<double> found = times(basis, coefficients);
    std::ranges::transform(found, values, found.begin(), std::minus());
    return found;
  }

  // Half the gradient of the squared residuals.
  [[nodiscard]] std::vector<double> slopes(const std::vector<double>& coefficients) const {
    const std::vector<double> found = residuals(coefficients);
    std::vector<double> sums(basis.columns);
    for (std::size_t k = 0; k < basis.values.size(); ++k)
      sums[k % sums.size()] += basis.values[k] * found[k / sums.size()];
    return sums;
  }
};

// On sixteen panels, so a jump must lie at a multiple of 1/8.
Equations integral_equations(const Target& target, int terms) {
  constexpr double kHalfPanel = 1.0 / 16;
  Equations equations{{terms}};
  for (int panel = 0; panel < 16; ++panel) {
    for_each_gauss_node<30>(-1 + kHalfPanel * (2 * panel + 1), kHalfPanel,
                            [&](double x, double weight) { equations.add(target, x, weight); });
  }
  return equations;
}

Equations equations_of(const Target& target, ClosedForm form, int terms) {
  if (form == ClosedForm::kProjection) return integral_equations(target, terms);
  Equations equations{{terms}};
  if (form == ClosedForm::kInterpolation) {
    for (int k = 0; k < terms; ++k)
      equations.add(target, std::cos(std::numbers::pi * (k + 0.5) / terms), 2.0 / terms);
  } else {
    constexpr double kSpacing = 1.0 / 256;
    for (const double x : lattice_nodes(-1, 1, kSpacing)) equations.add(target, x, kSpacing);
  }
  return equations;
}

}  // namespace

PolynomialFit fit_polynomial(const Target& target, ClosedForm form, int terms) {
  const Equations equations = equations_of(target, form, terms);
  const std::vector<double> coefficients = solve_least_squares(equations.basis, equations.values);
  return {coefficients, length_of(integral_equations(target, terms).residuals(coefficients)),
          length_of(equations.slopes(coefficients))};
}

std::vector<std::vector<double>> descend_on_polynomial(const Target& target, int terms, double rate,
                                                       int steps) {
  const Equations equations = integral_equations(target, terms);
  std::vector<double> coefficients(terms);
  std::vector<std::vector<double>> path;
  for (int step = 0; step < steps; ++step) {
    const std::vector<double> slopes = equations.slopes(coefficients);
    for (int k = 0; k < terms; ++k) coefficients[k] -= 2 * rate * slopes[k];
    path.push_back(coefficients);
  }
  return path;
}

std::vector<double> gauss_newton_eigenvalues(double weight, int cells) {
  Matrix jacobian{2};
  for (const double x : lattice_nodes(-1, 1, 1.0 / cells)) {
    const double z = weight * (x - 1.0 / (3 * cells));
    const double slope = Sigmoid::apply(z) * Sigmoid::apply(-z);
    jacobian.add_row({slope * x, slope});
  }
  std::vector<double> values = singular_values(jacobian);
  for (double& value : values) value *= value;
  return values;
}

}  // namespace approxgap::theory
