// One step of Levenberg-Marquardt with geodesic acceleration. Each device supplies a System:
//
//   for_each(count, f), sum(count, f)     over the parameters, and complete on return
//   squares(parameters)                   the sum of the squared residuals
//   linearise(parameters, gradient)       forms J'J, writes J'r, and gives the trace of J'J
//   factor(shift)                         of J'J + shift I; false if that is not positive
//   solve(vector)                         in place, with those factors
//   curvature(parameters, direction, to)  J' times the residuals' second derivative
//   abandoned()                           if so, any result may be incomplete
//
// The damping is lambda I. Scaling it by the diagonal would let a saturated unit take huge steps,
// and grow a spike between two nodes. All of this is in fp64 whatever the network's format, so that
// the normal equations do not set a floor of their own above that format's.
#pragma once

#include "kernels/math/training.hpp"

namespace approxgap {

constexpr int kLmVectors = 4;

struct LmState {
  double* parameters;
  double* scratch;  // kLmVectors times as many values
  int count;
};

struct LmStep {
  enum Outcome { kMoved, kConverged, kAbandoned } outcome;
  double squares;  // before the step
  double damping;  // for the next
};

template <class System>
class LmStepper {
 public:
  APPROXGAP_INLINE LmStepper(System& system, const TrainingSettings& settings, const LmState& state)
      : system_(system),
        format_(settings.format),
        penalty_(0.5 * settings.batch * settings.weight_decay),
        count_(state.count),
        parameters_(state.parameters),
        gradient_(state.scratch),
        velocity_(gradient_ + count_),
        acceleration_(velocity_ + count_),
        trial_(acceleration_ + count_) {}

  // Raises the damping until a step lowers the loss.
  APPROXGAP_INLINE LmStep step(double damping) {
    const double squares = system_.squares(parameters_);
    const double loss = squares + penalty_ * squared_length(parameters_);
    const double trace = is_finite(loss) ? system_.linearise(parameters_, gradient_) : 0;
    if (damping == 0) damping = kFirstDamping * trace;
    for (double rise = kFirstRise; damping < kMostDamping * trace && !system_.abandoned();
         rise *= 2) {
      if (propose(damping) && system_.squares(trial_) + penalty_ * squared_length(trial_) < loss &&
          !system_.abandoned()) {
        system_.for_each(count_, [&](int p) { parameters_[p] = trial_[p]; });
        return {LmStep::kMoved, squares, larger(damping / kFall, kLeastDamping * trace)};
      }
      damping *= rise;
    }
    return {system_.abandoned() ? LmStep::kAbandoned : LmStep::kConverged, squares, 0};
  }

 private:
  // These three are relative to the trace.
  static constexpr double kFirstDamping = 1e-4;
  static constexpr double kLeastDamping = 1e-100;
  static constexpr double kMostDamping = 1e3;

  static constexpr double kFall = 2;
  static constexpr double kFirstRise = 3;
  static constexpr double kLargestBend = 0.75;  // of 2 |acceleration| / |velocity|

  // Both vectors are held with their signs reversed.
  APPROXGAP_INLINE bool propose(double damping) {
    if (!system_.factor(damping + penalty_)) return false;
    system_.for_each(count_,
                     [&](int p) { velocity_[p] = gradient_[p] + penalty_ * parameters_[p]; });
    system_.solve(velocity_);
    system_.curvature(parameters_, velocity_, acceleration_);
    system_.solve(acceleration_);
    const double speed = square_root(squared_length(velocity_));
    if (!(2 * square_root(squared_length(acceleration_)) <= kLargestBend * speed)) return false;
    system_.for_each(count_, [&](int p) {
      trial_[p] =
          round_to_format(parameters_[p] - (velocity_[p] + 0.5 * acceleration_[p]), format_);
    });
    return true;
  }

  APPROXGAP_INLINE double squared_length(const double* vector) {
    return system_.sum(count_, [&](int p) { return vector[p] * vector[p]; });
  }

  System& system_;
  NumberFormat format_;
  double penalty_;  // weight decay, on the scale of the sum of squares
  int count_;
  double* parameters_;
  double* gradient_;
  double* velocity_;
  double* acceleration_;
  double* trial_;
};

APPROXGAP_INLINE void record_lm_step(Progress& progress, const TrainingSettings& settings,
                                     const LmStep& step) {
  if (step.outcome == LmStep::kAbandoned) return;
  const int bin = curve_bin(progress.steps_taken, settings.steps);
  if (!record_step(progress, bin, mean_loss(step.squares, settings))) return;
  progress.converged = step.outcome == LmStep::kConverged;
  progress.damping = step.damping;
}

}  // namespace approxgap
