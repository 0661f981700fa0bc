// Least squares in a tensor basis, by conjugate gradients on the normal equations. The product of
// each axis's own normal equations preconditions them: on a lattice, exactly.
#pragma once

#include "host/baselines/tensor_basis.hpp"
#include "kernels/dataset.hpp"

namespace approxgap {

struct ArrangedNodes {
  // The first `count` of the nodes, which are a fair sample.
  ArrangedNodes(const Dataset& data, int count, const Box& box);

  std::vector<AxisNodes> axes;
  std::vector<NodePlaces> places;
  std::vector<double> values;
  bool is_lattice;

  // On a lattice each node counts for the space around it, so that a cluster does not pull the
  // fit. Elsewhere all count alike.
  std::vector<double> weights;
};

struct LinearFit {
  std::vector<double> coefficients;
  double squares = 0;  // of the residuals at the nodes, weighted
};

// Off a lattice, it stops when an iteration gains less than this share of the squares that are
// left.
LinearFit least_squares(const ArrangedNodes& nodes, std::span<const AxisBasis> bases,
                        double least_gain);

}  // namespace approxgap
