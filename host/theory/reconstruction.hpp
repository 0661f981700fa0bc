// The L2 errors of the plainest fits on a lattice, in one or two dimensions. Targets are prepared.
#pragma once

#include "host/targets/target.hpp"

namespace approxgap::theory {

// Ascending, with the domain's ends; one list for each axis.
using Lattice = std::vector<std::vector<double>>;

struct QuadratureResult {
  double value;
  double uncertainty;  // how much a rule of lower order differs
};

QuadratureResult linear_interpolation_error(const Target& target, const Lattice& nodes);

// In one dimension: its RMS over 16 shifts of the lattice.
double mean_interpolation_error(const Target& target, double dx);

// In one dimension.
QuadratureResult nearest_node_error(const Target& target, const std::vector<double>& nodes);

// No function that is constant on the cells does better.
QuadratureResult cell_average_error(const Target& target, const Lattice& edges);

// The least of those in one dimension, for 0, 1, ... `most` thresholds at the best of 4095 places.
std::vector<double> best_threshold_errors(const Target& target, int most);

}  // namespace approxgap::theory
