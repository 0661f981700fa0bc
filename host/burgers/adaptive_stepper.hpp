// Advances the Fourier modes, choosing the grid from the tail of the spectrum and the step from
// the gap between one whole and two half steps. That gap also extrapolates the result.
#pragma once

#include "host/burgers/etdrk4.hpp"
#include "host/burgers/history.hpp"

namespace approxgap::burgers {

constexpr int kLargestGrid = 1 << 18;

// Throws BadInput, saying that nu is too small and `why`.
[[noreturn]] void refuse_viscosity(const Problem& problem, const std::string& why);

class AdaptiveStepper {
 public:
  // Starts from the exact solution, early enough for a History to cover kSpectralFrom.
  // The settings aim at a largest error of `goal`.
  AdaptiveStepper(const InitialData& data, double goal);

  // The solution at the present time, from which it then takes a step.
  Snapshot advance();

 private:
  void start_from_exact_solution();
  void use_grid(int size);
  void adapt_grid();
  void use_step(double longest);
  [[nodiscard]] double longest_step() const;
  [[nodiscard]] double spectrum_tail(int grid_size) const;
  double try_step();

  const InitialData& data_;
  double tail_goal_;
  double goal_;
  double step_per_time_;
  double time_;
  double wanted_step_;
  std::unique_ptr<Etdrk4> integrator_, whole_integrator_;
  StepWeights whole_weights_, half_weights_;
  Modes modes_, square_;
  Modes whole_, halfway_, halfway_square_, halves_;
};

}  // namespace approxgap::burgers
