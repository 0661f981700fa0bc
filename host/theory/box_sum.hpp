// A sum of indicators of boxes, each with a height: the set S_K(d) of the paper.
#pragma once

#include "host/targets/target.hpp"

namespace approxgap::theory {

struct RaisedBox {
  Box box;
  double height = 1;
};

class BoxSum final : public Target {
 public:
  // Pieces also end at these distances from each face, which spares quadrature the search for them.
  BoxSum(const Box& domain, std::vector<RaisedBox> boxes, std::vector<double> margins = {});

  [[nodiscard]] Domain domain() const override { return {domain_}; }
  void sample(const TensorGrid& grid, std::span<double> values) const override;
  [[nodiscard]] std::vector<Box> pieces() const override;

 private:
  Box domain_;
  std::vector<RaisedBox> boxes_;
  std::vector<double> margins_;
};

}  // namespace approxgap::theory
