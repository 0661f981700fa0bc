// The step of one parameter. Weight decay is added to the gradient, as in PyTorch.
#pragma once

#include "kernels/math/optimizers.hpp"

namespace approxgap {

template <class T>
APPROXGAP_INLINE UpdateRule<T> make_update_rule(const TrainingSettings& settings) {
  const bool adaptive = is_adaptive(settings.optimizer);
  return {settings.optimizer,
          static_cast<T>(adaptive ? settings.beta1 : settings.momentum),
          static_cast<T>(adaptive ? 1 - settings.beta1 : 1),
          static_cast<T>(settings.beta2),
          static_cast<T>(1 - settings.beta2),
          static_cast<T>(settings.eps),
          static_cast<T>(settings.weight_decay)};
}

template <class V, class T>
APPROXGAP_INLINE void update(ParameterState<V>& state, const V& loss_gradient,
                             const UpdateRule<T>& rule, const StepPlan<T>& plan) {
  const V gradient = mul_add(V(rule.weight_decay), state.value, loss_gradient);
  state.first_moment =
      mul_add(V(rule.first_decay), state.first_moment, V(rule.first_gain) * gradient);
  const V direction = visit_descent(rule.optimizer, [&](auto type) APPROXGAP_INLINE_LAMBDA {
    return decltype(type)::direction(state, gradient, rule, plan);
  });
  state.value = mul_add(V(-plan.rate), direction, state.value);
}

// What an emulated precision keeps its moments and its sums over the batch in.
APPROXGAP_INLINE NumberFormat state_format(const TrainingSettings& settings) {
  const NumberFormat format = settings.format;
  if (settings.round_state) return format;
  const bool fits = format.significand_bits <= fp32_format().significand_bits &&
                    format.exponent_bits <= fp32_format().exponent_bits;
  return fits ? fp32_format() : NumberFormat{};
}

// From the sum of the samples' gradients. There is no wider copy of the weights.
template <class V>
APPROXGAP_INLINE ParameterState<V> updated_in_format(const ParameterState<V>& before,
                                                     const V& gradient_sum,
                                                     const TrainingSettings& settings,
                                                     const StepPlan<double>& plan) {
  const NumberFormat format = state_format(settings);
  ParameterState<Rounded<V>> state{
      {before.value, format}, {before.first_moment, format}, {before.second_moment, format}};
  update(state, Rounded<V>(gradient_sum, format) / Rounded<V>(settings.batch),
         make_update_rule<double>(settings), plan);
  return {round_to_format(state.value.value, settings.format), state.first_moment.value,
          state.second_moment.value};
}

}  // namespace approxgap
