// The three closed forms of Appendix B, in Legendre polynomials on [-1, 1], which are scaled to be
// orthonormal. Targets are prepared.
#pragma once

#include "host/targets/target.hpp"

namespace approxgap::theory {

enum class ClosedForm { kInterpolation, kLeastSquares, kProjection };

struct PolynomialFit {
  std::vector<double> coefficients;
  double l2_error;

  // The length of the gradient of the fit's own loss, which is zero at its minimum.
  double slope;
};

// Interpolation is at Chebyshev's nodes, and least squares on 513 even ones.
PolynomialFit fit_polynomial(const Target& target, ClosedForm form, int terms);

// The coefficients after each step of gradient descent on the squared L2 error, from zero.
std::vector<std::vector<double>> descend_on_polynomial(const Target& target, int terms, double rate,
                                                       int steps);

// Of J'J for the neuron s(w x + b) on the nodes, with its transition a third of the way along a
// cell. Largest first.
std::vector<double> gauss_newton_eigenvalues(double weight, int cells);

}  // namespace approxgap::theory
