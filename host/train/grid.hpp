// The nodes that a run trains on.
#pragma once

#include <tuple>

#include "host/measure/network.hpp"
#include "host/study/study.hpp"
#include "host/targets/target.hpp"
#include "kernels/dataset.hpp"

namespace approxgap {

// The fraction of dx by which a seed's lattice is shifted. Seeds take the `offsets` evenly spread
// fractions in bit-reversed order, so that a few seeds spread too.
double grid_offset(long long seed, long long offsets);

struct Grid {
  Point spacing{};
  double offset = 0;  // along the spatial axes
  bool normalize = true;

  static Grid of(const Run& run, const Domain& domain);

  [[nodiscard]] std::vector<double> nodes(const Domain& domain, int axis) const;

  friend bool operator<(const Grid& a, const Grid& b) {
    return std::tie(a.spacing, a.offset, a.normalize) < std::tie(b.spacing, b.offset, b.normalize);
  }
};

Dataset sample_target(const Target& target, const Grid& grid, const Scaling& scaling);

}  // namespace approxgap
