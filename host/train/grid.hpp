// The nodes that a run trains on.
#pragma once

#include <tuple>

#include "host/measure/network.hpp"
#include "host/study/study.hpp"
#include "host/study/sweep_keys.hpp"
#include "kernels/dataset.hpp"

namespace approxgap {

// The fraction of dx by which a seed's lattice is shifted. Seeds take the `offsets` evenly spread
// fractions in bit-reversed order, so that a few seeds spread too.
double grid_offset(long long seed, long long offsets);

struct Grid {
  Point spacing{};
  double offset = 0;  // along the spatial axes
  bool normalize = true;
  Sampling sampling = Sampling::kUniform;
  double subsample = 1;

  static Grid of(const Run& run, const Domain& domain);

  // Of the uniform lattice. Every sampling ends with about as many nodes.
  [[nodiscard]] std::vector<double> nodes(const Domain& domain, int axis) const;
  [[nodiscard]] int node_count(const Domain& domain) const;

  friend bool operator<(const Grid& a, const Grid& b) {
    return std::tie(a.spacing, a.offset, a.normalize, a.sampling, a.subsample) <
           std::tie(b.spacing, b.offset, b.normalize, b.sampling, b.subsample);
  }
};

// For adaptive sampling, the half of the nodes that it starts from.
Dataset sample_target(const Target& target, const Grid& grid, const Scaling& scaling);

// The same for a file, from the nodes that thinning kept.
Dataset take_nodes(const data::Samples& samples, const std::vector<bool>& kept, const Grid& grid,
                   const Scaling& scaling);

// Appends a row for each point: its scaled coordinates, then its scaled value.
void append_rows(const Target& target, const Scaling& scaling, std::span<const Point> points,
                 std::vector<double>& rows);

Dataset with_rows(const Dataset& data, std::span<const double> rows);

}  // namespace approxgap
