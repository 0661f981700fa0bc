// Cox and Matthews' fourth-order exponential integrator for the Fourier modes of Burgers'
// equation: the linear term -nu k^2 exactly, the nonlinear term -mu (u^2 / 2)_x explicitly.
#pragma once

#include "host/burgers/fourier_grid.hpp"
#include "host/burgers/problem.hpp"

namespace approxgap::burgers {

// All that depends on the length of a step. Each entry stands twice, for the two parts of a mode.
// The weights of the nonlinear term apply to the spectrum of u^2 with those parts swapped: they
// include the derivative's factor -i mu k / 2.
struct StepWeights {
  double length = 0;
  AlignedVector<double> decay, half_decay;
  AlignedVector<double> half_step;
  AlignedVector<double> first, middle, last;
};

class Etdrk4 {
 public:
  Etdrk4(const Problem& problem, int grid_size);

  [[nodiscard]] int grid_size() const { return grid_.size(); }
  [[nodiscard]] StepWeights weights_for(double length) const;

  // The spectrum of u^2, as FourierGrid::analyse gives it. `values`, if given, receives u.
  void square(const Modes& u, Modes& spectrum, std::vector<double>* values = nullptr);

  void step(const StepWeights& weights, const Modes& u, const Modes& u_squared, Modes& result);

 private:
  void square_stage(Modes& spectrum, std::vector<double>* values = nullptr);

  double mu_;
  double nu_;
  double first_wavenumber_;
  FourierGrid grid_;
  Modes squares_[3];
};

}  // namespace approxgap::burgers
