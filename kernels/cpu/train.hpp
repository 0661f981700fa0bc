// Trains one model on one core, a tile of its batch at a time.
#pragma once

#include "kernels/cpu/products.hpp"
#include "kernels/dataset.hpp"
#include "kernels/math/step_plan.hpp"
#include "kernels/math/update.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

static_assert(kTileSamples<float> <= Dataset::kOverhang, "a tile must not run past its column");

// Turns outputs into the loss's gradient, zero past the batch's end. Returns the squared residuals.
template <class T>
APPROXGAP_INLINE Lanes<T> residuals_to_deltas(T* outputs, const T* targets, int samples, T scale) {
  using V = Lanes<T>;
  V lane_index;
  lane_index.part[0] = hn::Iota(Tag<T>(), T(0));
  V squares(T(0));
  for (int first = 0; first < samples; first += kLanes<T>) {
    V residual = V::load(outputs + first) - V::load(targets + first);
    if (samples - first < kLanes<T>) {
      residual = if_positive(V(static_cast<T>(samples - first)) - lane_index, residual, V(T(0)));
    }
    squares = mul_add(residual, residual, squares);
    (residual * V(scale)).store(outputs + first);
  }
  return squares;
}

template <class Act, class T>
APPROXGAP_INLINE Lanes<T> add_tile_gradient(const TrainJob<T>& job, int first_node, int samples) {
  const Layer* layers = job.network.layers;
  const int last = job.network.layer_count - 1;
  const int vectors = ceil_div(samples, kLanes<T>);
  const auto span_of = [](const Layer& layer) { return (layer.inputs + 1) * kRowStride<T>; };

  const T* column = job.nodes + first_node;
  for (int input = 0; input < layers[0].inputs; ++input, column += job.node_stride) {
    for (int first = 0; first < samples; first += kLanes<T>) {
      Lanes<T>::load(column + first).store(job.rows + input * kRowStride<T> + first);
    }
  }

  T* rows = job.rows;
  for (int l = 0; l <= last; ++l) {
    T* outputs = rows + span_of(layers[l]);
    if (l < last) {
      forward<Activate<Act>>(layers[l], job.parameters, rows, outputs, vectors);
    } else {
      forward<Linear>(layers[l], job.parameters, rows, outputs, vectors);
    }
    rows = outputs;
  }
  const Lanes<T> squares =
      residuals_to_deltas(rows, column, samples, static_cast<T>(2.0 / job.settings->batch));
  for (int l = last; l >= 0; --l) {
    T* inputs = rows - span_of(layers[l]);
    add_gradient(layers[l], rows, inputs, vectors, job.gradient);
    if (l > 0) backward<Act>(layers[l], job.parameters, rows, inputs, vectors);
    rows = inputs;
  }
  return squares;
}

// Also clears the gradient for the next step.
template <class T>
APPROXGAP_INLINE void update_parameters(const TrainJob<T>& job, const UpdateRule<T> rule,
                                        const StepPlan<T> plan) {
  using V = Lanes<T>;
  for (int first = 0; first < job.padded_parameters; first += kLanes<T>) {
    ParameterState<V> state{V::load(job.parameters + first), V::load(job.first_moments + first),
                            V::load(job.second_moments + first)};
    update(state, V::load(job.gradient + first), rule, plan);
    state.value.store(job.parameters + first);
    state.first_moment.store(job.first_moments + first);
    if (rule.optimizer == Optimizer::kAdam) state.second_moment.store(job.second_moments + first);
    V(T(0)).store(job.gradient + first);
  }
}

template <class Act, class T>
void train(const TrainJob<T> job) {
  const TrainingSettings& settings = *job.settings;
  const UpdateRule<T> rule = make_update_rule<T>(settings);
  for (long long taken = 0; taken < job.steps && steps_left(settings, *job.progress) > 0; ++taken) {
    const StepPlan<T> plan = plan_step<T>(settings, job.progress->steps_taken, job.node_count);
    Lanes<T> squares[1] = {Lanes<T>(T(0))};
    int node = plan.first_node;
    for (int left = settings.batch; left > 0; left -= kTileSamples<T>) {
      const int samples = left < kTileSamples<T> ? left : kTileSamples<T>;
      squares[0] = squares[0] + add_tile_gradient<Act>(job, node, samples);
      node += samples;
      if (node >= job.node_count) node -= job.node_count;
    }
    T sum[kLanes<T>];
    sum_lanes(squares, sum);
    if (record_step(*job.progress, plan.curve_bin, static_cast<double>(sum[0]) / settings.batch)) {
      update_parameters(job, rule, plan);
    }
  }
}

}  // namespace approxgap::cpu::APPROXGAP_ISA
