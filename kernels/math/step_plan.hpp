// The learning rate and the batch of a step, from the step's number alone.
#pragma once

#include "kernels/math/optimizers.hpp"
#include "kernels/math/random.hpp"

namespace approxgap {

APPROXGAP_INLINE double schedule_factor(const TrainingSettings& settings, long long step) {
  if (step < settings.warmup) {
    return static_cast<double>(step + 1) / static_cast<double>(settings.warmup);
  }
  const double done = static_cast<double>(step - settings.warmup) /
                      static_cast<double>(settings.steps - settings.warmup);
  constexpr double kPi = 3.141592653589793;
  constexpr double kLn1000 = 6.907755278982137;
  switch (settings.schedule) {
    case Schedule::kCosine:
      return 0.5 + 0.5 * cos(kPi * done);
    case Schedule::kLinear:
      return 1 - done;
    case Schedule::kExponential:
      return exp(-kLn1000 * done);
    default:
      return 1;
  }
}

// 1 - beta^count. Since ln(beta) <= beta - 1, the shortcut is exact in fp64.
APPROXGAP_INLINE double bias_correction(double beta, long long count) {
  const auto power = static_cast<double>(count);
  return power * (1 - beta) > 38 ? 1 : 1 - pow(beta, power);
}

template <class T>
APPROXGAP_INLINE StepPlan<T> plan_step(const TrainingSettings& settings, long long step,
                                       int node_count) {
  double rate = settings.learning_rate * schedule_factor(settings, step);
  double second_moment_gain = 1;
  if (is_adaptive(settings.optimizer)) {
    rate /= bias_correction(settings.beta1, step + 1);
    second_moment_gain = 1 / sqrt(bias_correction(settings.beta2, step + 1));
  }
  const int first_node = settings.batch < node_count
                             ? random_below(node_count, settings.seed, RandomPurpose::kBatches,
                                            static_cast<std::uint64_t>(step))
                             : 0;
  return {static_cast<T>(rate), static_cast<T>(second_moment_gain), first_node,
          curve_bin(step, settings.steps)};
}

}  // namespace approxgap
