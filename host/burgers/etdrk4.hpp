// Cox and Matthews' fourth-order exponential integrator for the Fourier modes of Burgers'
// equation: the linear term -nu k^2 exactly, the nonlinear term -mu (u^2 / 2)_x explicitly.
#pragma once

#include "host/burgers/fourier_grid.hpp"
#include "host/burgers/problem.hpp"

namespace approxgap::burgers {

// All that depends on the length of a step, for each mode.
struct StepWeights {
  double length = 0;
  std::vector<double> decay, half_decay;
  std::vector<double> half_step;
  std::vector<double> first, middle, last;
};

class Etdrk4 {
 public:
  Etdrk4(const Problem& problem, int grid_size);

  [[nodiscard]] int grid_size() const { return grid_.size(); }
  [[nodiscard]] StepWeights weights_for(double length) const;

  // The nonlinear term. `values`, if given, receives u on the grid.
  void nonlinear(const Modes& u, Modes& term, std::vector<double>* values = nullptr);

  // `term` is the nonlinear term of `u`.
  void step(const StepWeights& weights, const Modes& u, const Modes& term, Modes& result);

 private:
  double mu_;
  double nu_;
  double first_wavenumber_;
  FourierGrid grid_;
  Modes first_stage_, stage_;
  Modes terms_[3];
};

}  // namespace approxgap::burgers
