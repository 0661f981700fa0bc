// The plain data of one model's training, the same on every device.
#pragma once

#include "kernels/math/number_format.hpp"

namespace approxgap {

enum class Optimizer { kLm, kSgd, kAdam };
enum class Schedule { kConstant, kCosine, kLinear, kExponential };

struct TrainingSettings {
  Optimizer optimizer = Optimizer::kAdam;
  Schedule schedule = Schedule::kConstant;
  unsigned long long seed = 0;
  long long steps = 0;
  long long warmup = 0;
  int batch = 1;  // at most the number of nodes
  double learning_rate = 0;
  double momentum = 0;
  double beta1 = 0;
  double beta2 = 0;
  double eps = 0;
  double weight_decay = 0;

  // For emulated precisions and Levenberg-Marquardt, the network's arithmetic.
  NumberFormat format = {};
  bool round_state = false;  // the optimiser's state and the sums over the batch too

  long long pause_at = 1LL << 62;  // a step that is not passed, though the schedule goes on
};

// The training curve has this many bins of equally many steps.
constexpr int kCurveBins = 40;

struct Progress {
  long long steps_taken = 0;
  bool diverged = false;
  bool converged = false;  // Levenberg-Marquardt finds no step that lowers the loss
  double damping = 0;      // its lambda; 0 before the first step
  double loss_sums[kCurveBins] = {};
};

APPROXGAP_INLINE int curve_bin(long long step, long long steps) {
  return static_cast<int>(step * kCurveBins / steps);
}

APPROXGAP_INLINE long long steps_left(const TrainingSettings& settings, const Progress& progress) {
  if (progress.diverged || progress.converged) return 0;
  return (settings.pause_at < settings.steps ? settings.pause_at : settings.steps) -
         progress.steps_taken;
}

// What one step needs that does not depend on the weights.
template <class T>
struct StepPlan {
  T rate;                // with the schedule, and Adam's correction of its first moment
  T second_moment_gain;  // Adam's correction of the root of its second moment
  int first_node;        // the batch is a cyclic window of the shuffled nodes, from here
  int curve_bin;
};

// The loss is the mean squared residual. Its gradient is this times the residual.
template <class T>
APPROXGAP_INLINE T loss_gradient_scale(int batch) {
  return T(2) / static_cast<T>(batch);
}

APPROXGAP_INLINE double mean_loss(double squared_residuals, const TrainingSettings& settings) {
  return squared_residuals * (1.0 / settings.batch);
}

// A step whose loss is not finite is not taken, and ends the run.
APPROXGAP_INLINE bool record_step(Progress& progress, int bin, double loss) {
  if (!is_finite(loss)) {
    progress.diverged = true;
    return false;
  }
  progress.loss_sums[bin] += loss;
  ++progress.steps_taken;
  return true;
}

}  // namespace approxgap
