// The exact solution, by Gauss quadrature of the Cole-Hopf integral. With v the initial condition
// minus its mean and V its antiderivative, u - mean is the average of v(x + s) under the weight
//
//     exp(-s^2 / (4 nu t) - mu V(x + s) / (2 nu)).
//
// Rounding in V limits this to about 1e-16 |mu| max|V| / nu where the solution has a shock.
#pragma once

#include "host/burgers/initial_data.hpp"

namespace approxgap::burgers {

double cole_hopf(const InitialData& data, double x, double t);

// u - mean, at a position in the frame that moves with the mean.
double cole_hopf_comoving(const InitialData& data, double x, double t);

}  // namespace approxgap::burgers
