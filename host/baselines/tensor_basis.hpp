// A product of one basis for each axis, at any nodes. Coefficients run fastest along axis 0.
#pragma once

#include "host/baselines/axis_basis.hpp"
#include "host/numerics/box.hpp"

namespace approxgap {

// Which of each axis's places a node has. Nodes are in order of the last axis first.
using NodePlaces = std::array<int, kMaxInputs>;

struct TensorBasis {
  std::array<BasisTable, kMaxInputs> tables;
  std::span<const NodePlaces> nodes;

  [[nodiscard]] std::size_t terms() const {
    return static_cast<std::size_t>(tables[0].terms) * tables[1].terms * tables[2].terms;
  }

  [[nodiscard]] std::vector<double> values_of(std::span<const double> coefficients) const;

  // The transpose of that.
  [[nodiscard]] std::vector<double> moments_of(std::span<const double> values) const;
};

}  // namespace approxgap
