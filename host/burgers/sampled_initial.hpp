// An initial condition that is known at nodes only.
#pragma once

#include <vector>

namespace approxgap::burgers {

// Each cell has the polynomial through its 12 nearest nodes. Where that does not settle, as beside
// a jump or a kink, it has the one through 6, or else the straight line.
class SampledInitial {
 public:
  // `xs` ascend. If the nodes stop short of `x_min` or `x_max`, they repeat with that period, or
  // with `is_periodic` false the end cells reach on.
  SampledInitial(std::vector<double> xs, std::vector<double> values, double x_min, double x_max,
                 bool is_periodic);

  [[nodiscard]] double operator()(double x) const;

  // From x_min to x_max. It is a polynomial between them.
  [[nodiscard]] const std::vector<double>& edges() const { return edges_; }

  // The largest last term: about how far it may be from the function that was sampled.
  [[nodiscard]] double doubt() const { return doubt_; }

 private:
  // In Newton's form.
  struct Cell {
    std::vector<double> nodes;
    std::vector<double> coefficients;
  };

  void fit_cell(std::size_t cell, const std::vector<double>& values, double noise);

  std::vector<double> xs_;
  std::vector<Cell> cells_;
  std::vector<double> edges_;
  double doubt_ = 0;
};

}  // namespace approxgap::burgers
