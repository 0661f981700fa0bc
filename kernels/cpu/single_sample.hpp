// Training on batches of one sample, which would leave all lanes but one idle. Here lanes are
// models. They never mix, so a model's bits do not depend on its lane or its neighbours.
#pragma once

#include "kernels/cpu/isa_kernels.hpp"
#include "kernels/cpu/lanes.hpp"
#include "kernels/math/step_plan.hpp"
#include "kernels/math/update.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

// Up to a vector of models, with one optimiser.
template <class Act, class T>
class ModelLanes {
 public:
  APPROXGAP_INLINE ModelLanes(const TrainJob<T>* jobs, int count, T* scratch)
      : jobs_(jobs),
        count_(count),
        network_(jobs->network),
        values_(scratch),
        first_moments_(values_ + jobs->padded_parameters * kWidth),
        second_moments_(first_moments_ + jobs->padded_parameters * kWidth),
        units_(second_moments_ + jobs->padded_parameters * kWidth),
        deltas_(units_ + jobs->padded_parameters * kWidth) {}

  APPROXGAP_INLINE void train() {
    for_each_value([](T& own, T& lane) { lane = own; });
    const UpdateRule<V> rule = rules();
    for (long long taken = 0; taken < jobs_->steps; ++taken) {
      if (jobs_->stop->load(std::memory_order_relaxed) != 0 || !step(rule)) break;
    }
    for_each_value([](T& own, T& lane) { own = lane; });
  }

 private:
  using V = Lanes<T>;
  static constexpr int kWidth = kLanes<T>;

  template <class Copy>
  APPROXGAP_INLINE void for_each_value(const Copy& copy) {
    for (int p = 0; p < jobs_->padded_parameters; ++p) {
      for (int m = 0; m < count_; ++m) {
        copy(jobs_[m].parameters[p], values_[p * kWidth + m]);
        copy(jobs_[m].first_moments[p], first_moments_[p * kWidth + m]);
        copy(jobs_[m].second_moments[p], second_moments_[p * kWidth + m]);
      }
    }
  }

  [[nodiscard]] APPROXGAP_INLINE UpdateRule<V> rules() const {
    using Rule = UpdateRule<T>;
    const auto across = [&](T Rule::*member) {
      T lanes[kWidth] = {};
      for (int m = 0; m < count_; ++m) lanes[m] = make_update_rule<T>(*jobs_[m].settings).*member;
      return V::load(lanes);
    };
    return {jobs_->settings->optimizer,  across(&Rule::first_decay), across(&Rule::first_gain),
            across(&Rule::second_decay), across(&Rule::second_gain), across(&Rule::eps),
            across(&Rule::weight_decay)};
  }

  // False if no model has a step left.
  APPROXGAP_INLINE bool step(const UpdateRule<V>& rule) {
    const int inputs = network_.layers[0].inputs;
    T moving[kWidth] = {};
    T rates[kWidth] = {};
    T gains[kWidth] = {};
    T residuals[kWidth] = {};
    int bins[kWidth] = {};
    bool any = false;
    for (int m = 0; m < count_; ++m) {
      const TrainJob<T>& job = jobs_[m];
      if (steps_left(*job.settings, *job.progress) <= 0) continue;
      const auto plan = plan_step<T>(*job.settings, job.progress->steps_taken, job.node_count);
      for (int i = 0; i < inputs; ++i)
        units_[i * kWidth + m] = job.nodes[i * job.node_stride + plan.first_node];
      residuals[m] = -job.nodes[inputs * job.node_stride + plan.first_node];
      rates[m] = plan.rate;
      gains[m] = plan.second_moment_gain;
      bins[m] = plan.curve_bin;
      moving[m] = 1;
      any = true;
    }
    if (!any) return false;

    const int output = forward();
    const V residual = V::load(deltas_ + output * kWidth) + V::load(residuals);
    residual.store(residuals);
    (residual * V(loss_gradient_scale<T>(1))).store(deltas_ + output * kWidth);
    for (int m = 0; m < count_; ++m) {
      if (moving[m] > 0 && !record_step(*jobs_[m].progress, bins[m], residuals[m] * residuals[m]))
        moving[m] = 0;
    }
    backward(output, rule, {V::load(rates), V::load(gains), 0, 0}, V::load(moving));
    return true;
  }

  // Units are numbered from the first input on. Leaves each one's weighted sum in `deltas_`, and
  // gives the number of the output.
  APPROXGAP_INLINE int forward() {
    int first_input = 0;
    for (int l = 0; l < network_.layer_count; ++l) {
      const Layer layer = network_.layers[l];
      const T* inputs = units_ + first_input * kWidth;
      first_input += layer.inputs;
      for (int o = 0; o < layer.outputs; ++o) {
        const T* weights = values_ + (layer.offset + o * (layer.inputs + 1)) * kWidth;
        V sum = V::load(weights + layer.inputs * kWidth);
        for (int i = 0; i < layer.inputs; ++i)
          sum = mul_add(V::load(weights + i * kWidth), V::load(inputs + i * kWidth), sum);
        sum.store(deltas_ + (first_input + o) * kWidth);
      }
      if (l + 1 == network_.layer_count) break;
      for (int unit = first_input; unit < first_input + layer.outputs; ++unit)
        Act::apply(V::load(deltas_ + unit * kWidth)).store(units_ + unit * kWidth);
    }
    return first_input;
  }

  // A parameter's gradient is one product, so it is updated as soon as it has been passed.
  APPROXGAP_INLINE void backward(int first_output, const UpdateRule<V> rule, const StepPlan<V> plan,
                                 const V moving) {
    for (int l = network_.layer_count - 1; l >= 0; --l) {
      const Layer layer = network_.layers[l];
      const T* deltas = deltas_ + first_output * kWidth;
      first_output -= layer.inputs;
      for (int i = 0; i <= layer.inputs; ++i) {
        const int unit = (first_output + i) * kWidth;
        const V input = i < layer.inputs ? V::load(units_ + unit) : V(T(1));
        V sum(T(0));
        for (int o = 0; o < layer.outputs; ++o) {
          const int place = (layer.offset + o * (layer.inputs + 1) + i) * kWidth;
          const V delta = V::load(deltas + o * kWidth);
          sum = mul_add(V::load(values_ + place), delta, sum);
          move(place, delta * input, rule, plan, moving);
        }
        if (l == 0 || i == layer.inputs) continue;
        if constexpr (Act::kNeedsInput) sum = sum * Act::slope(V::load(deltas_ + unit));
        Act::backward(sum, input).store(deltas_ + unit);
      }
    }
  }

  APPROXGAP_INLINE void move(int place, const V& gradient, const UpdateRule<V>& rule,
                             const StepPlan<V>& plan, const V& moving) {
    const bool adaptive = is_adaptive(rule.optimizer);
    const ParameterState<V> before{V::load(values_ + place), V::load(first_moments_ + place),
                                   adaptive ? V::load(second_moments_ + place) : V(T(0))};
    ParameterState<V> after = before;
    update(after, gradient, rule, plan);
    if_positive(moving, after.value, before.value).store(values_ + place);
    if_positive(moving, after.first_moment, before.first_moment).store(first_moments_ + place);
    if (adaptive)
      if_positive(moving, after.second_moment, before.second_moment).store(second_moments_ + place);
  }

  const TrainJob<T>* jobs_;
  int count_;
  NetworkView network_;
  T* values_;
  T* first_moments_;
  T* second_moments_;
  T* units_;
  T* deltas_;
};

template <class Act, class T>
[[gnu::noinline]] void train_on_single_samples(const TrainJob<T>* jobs, int count, T* scratch) {
  for (int first = 0, end = 0; first < count; first = end) {
    while (end < count && end < first + kLanes<T> &&
           jobs[end].settings->optimizer == jobs[first].settings->optimizer)
      ++end;
    ModelLanes<Act, T>(jobs + first, end - first, scratch).train();
  }
}

}  // namespace approxgap::cpu::APPROXGAP_ISA
