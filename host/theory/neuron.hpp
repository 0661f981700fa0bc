// One sigmoid neuron s(w x) against the unit step on [-1, 1], in exact arithmetic.
#pragma once

#include "host/measure/network.hpp"

namespace approxgap::theory {

// The limit of w E^2, which is 2 ln 2 - 1.
constexpr double kStepConstant = 0.38629436111989062;

Network neuron_network(double weight);

// The L2 error E, in closed form.
double neuron_error(double weight);

// The same with the transition this far from the jump, and far from the ends.
double shifted_neuron_error(double weight, double shift);

// The weight that minimises E^power + decay w^2. `decay` is at most 0.01.
double regularised_weight(int power, double decay);

// Its limit as the decay vanishes.
double asymptotic_regularised_weight(int power, double decay);

}  // namespace approxgap::theory
