// A run's loss and weight norm over time.
#pragma once

#include "host/store/results.hpp"

namespace approxgap {

// The next step of a phase at which the norm is noted: its last, half of that, a quarter, ...
long long next_norm_step(const TrainingSettings& settings, long long steps_taken);

// Each takes the steps that earlier phases were given.
void note_norm(Series& norms, const ModelState& state, long long steps_before);
void note_losses(Series& losses, const Model& model, long long steps_before, double scale);

// The power of time at which the norm grew, over about the last three quarters of a phase.
// Time is the sum of the learning rates, so that a schedule's end does not pose as convergence.
double weight_growth(const Series& norms, const Model& model, long long steps_before);

// Gradient descent on a jump gives 1/3, and a finite minimiser 0.
constexpr double kRunawayGrowth = 0.15;

}  // namespace approxgap
