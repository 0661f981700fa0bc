// The fused kernel for narrow networks. A block owns one model for a whole launch: parameters
// and optimiser state stay in shared memory, and each thread takes its samples forwards and
// backwards in registers. Gradients are summed over rounds, then lanes, then warps, in an order
// that the model's own batch fixes.
#pragma once

#include "kernels/cuda/device/fused_launch.hpp"
#include "kernels/cuda/device/warp_sums.hpp"
#include "kernels/math/activations.hpp"

namespace approxgap::gpu {

// Each warp has its own gradient in shared memory, of which a block may have 48 KiB.
template <class T>
constexpr int kNarrowMaxWarps = kIsSingle<T> ? 8 : 4;

// Each thread holds kSamples samples at a time.
template <class T, Activation kActivation, int kSamples, int kWarps, int kInputs, int... kHidden>
struct NarrowTrain {
  using Act = ActivationType<kActivation>;
  static constexpr int kParameters = count_parameters<kInputs, kHidden..., 1>();
  static constexpr int kMaxThreads = kWarps * kWarpSize;

  // The backward pass yields the loss first, then the gradient from the last parameter down.
  using Sums = WarpSums<T, kParameters + 1>;
  static constexpr int kLossPosition = 0;
  APPROXGAP_INLINE static constexpr int position_of(int parameter) {
    return kParameters - parameter;
  }

  struct Shared {
    T parameters[kParameters];
    T first_moments[kParameters];
    T second_moments[kParameters];
    T warp_sums[kWarps][Sums::kSlots * kWarpSize];
    DeviceModel<T> model;
  };

  struct Samples {
    T inputs[kInputs][kSamples];
    T targets[kSamples];
    bool in_batch[kSamples];
  };

  struct Pass {
    const T* parameters;
    T loss_scale;
    Samples samples;
    Sums sums;
  };

  FusedLaunch<T> launch;

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& shared) const {
    const Population<T>& population = launch.population;
    const int index = block.index() / launch.gradients.parts;
    if (block.rank() == 0) shared.model = population.models[index];
    for (int p = block.rank(); p < kParameters; p += kMaxThreads) {
      store(shared, p, population.load(index, p));
    }
    block.barrier();

    train(block, shared, index);
    if (launch.steps == 0) return;

    if (block.rank() == 0) population.models[index].progress = shared.model.progress;
    for (int p = block.rank(); p < kParameters; p += kMaxThreads) {
      population.store(index, p, load(shared, p));
    }
  }

  APPROXGAP_INLINE static ParameterState<T> load(const Shared& shared, int p) {
    return {shared.parameters[p], shared.first_moments[p], shared.second_moments[p]};
  }

  APPROXGAP_INLINE static void store(Shared& shared, int p, const ParameterState<T>& state) {
    shared.parameters[p] = state.value;
    shared.first_moments[p] = state.first_moment;
    shared.second_moments[p] = state.second_moment;
  }

  template <class Block>
  APPROXGAP_INLINE void train(Block& block, Shared& shared, int index) const {
    DeviceModel<T>& model = shared.model;
    const int steps = launch.steps == 0 ? 1 : launch.steps_for(model);
    const int part = block.index() % launch.gradients.parts;
    const int begin = part * launch.gradients.samples_per_part;
    const int end = begin + launch.gradients.samples_per_part;
    const int round_size = kMaxThreads * kSamples;
    const TrainingSettings settings = model.settings;
    const UpdateRule<T> rule = make_update_rule<T>(settings);
    const T loss_scale = loss_gradient_scale<T>(settings.batch);
    const StepPlan<T>* plans = launch.plans + index * (launch.steps + 1LL);

    // Plans and samples are fetched a round ahead, which hides the latency of global memory.
    StepPlan<T> plan = plans[0];
    Samples upcoming = fetch(block, model, plan.first_node, begin);
    for (int step = 0; step < steps; ++step) {
      const StepPlan<T> next_plan = plans[launch.steps == 0 ? 0 : step + 1];
      Pass pass{shared.parameters, loss_scale, upcoming, {}};
      for (int first = begin; first < end; first += round_size) {
        const bool more = first + round_size < end;
        pass.samples = upcoming;
        upcoming = fetch(block, model, more ? plan.first_node : next_plan.first_node,
                         more ? first + round_size : begin);
        run_layers<0, kInputs, kHidden..., 1>(block, pass, pass.samples.inputs);
        pass.sums.end_round(block);
      }
      pass.sums.store(block.rank() % kWarpSize, shared.warp_sums[block.rank() / kWarpSize]);
      block.barrier();
      if (launch.steps == 0) return store_part(block, shared, launch.gradients.of(index, part));

      const T squares = block_sum(shared, kLossPosition);
      if (block.rank() == kMaxThreads - 1)
        record_step(model.progress, plan.curve_bin, mean_loss(squares, settings));
      const bool diverged = !is_finite(squares);
      for (int p = block.rank(); p < kParameters && !diverged; p += kMaxThreads) {
        ParameterState<T> state = load(shared, p);
        update(state, block_sum(shared, position_of(p)), rule, plan);
        store(shared, p, state);
      }
      block.barrier();
      if (diverged) break;
      plan = next_plan;
    }
  }

  // The squared residuals come after the last parameter, whose position is next to theirs.
  template <class Block>
  APPROXGAP_INLINE static void store_part(Block& block, const Shared& shared, T* gradient) {
    for (int p = block.rank(); p <= kParameters; p += kMaxThreads) {
      gradient[p] = block_sum(shared, position_of(p));
    }
  }

  APPROXGAP_INLINE static T block_sum(const Shared& shared, int position) {
    T sum = shared.warp_sums[0][position];
    APPROXGAP_UNROLL
    for (int warp = 1; warp < kWarps; ++warp) sum += shared.warp_sums[warp][position];
    return sum;
  }

  template <class Block>
  APPROXGAP_INLINE static Samples fetch(Block& block, const DeviceModel<T>& model, int first_node,
                                        int first_sample) {
    Samples samples;
    APPROXGAP_UNROLL
    for (int s = 0; s < kSamples; ++s) {
      const int sample = first_sample + s * kMaxThreads + block.rank();
      const T* node = model.nodes + model.node_of(first_node, sample);
      APPROXGAP_UNROLL
      for (int i = 0; i < kInputs; ++i) samples.inputs[i][s] = node[i * model.node_stride];
      samples.targets[s] = node[kInputs * model.node_stride];
      samples.in_batch[s] = sample < model.settings.batch;
    }
    return samples;
  }

  // Runs this layer and all later ones, forwards and back. Leaves in `inputs` their gradient.
  template <int kOffset, int kIn, int kOut, int... kRest, class Block>
  APPROXGAP_INLINE static void run_layers(Block& block, Pass& pass, T (&inputs)[kIn][kSamples]) {
    const T* weights = pass.parameters + kOffset;
    T units[kOut][kSamples];
    for_each_sum<kOut>(weights, inputs, [&](int o, int s, T sum) {
      units[o][s] = sizeof...(kRest) == 0 ? sum : Act::apply(sum);
    });
    if constexpr (sizeof...(kRest) == 0) {
      residuals_to_deltas(block, pass, units[0]);
    } else {
      run_layers<kOffset + kOut*(kIn + 1), kOut, kRest...>(block, pass, units);
      if constexpr (Act::kNeedsInput) {
        for_each_sum<kOut>(weights, inputs,
                           [&](int o, int s, T sum) { units[o][s] *= Act::slope(sum); });
      }
    }
    add_gradient<kOffset>(block, pass.sums, inputs, units);
    if constexpr (kOffset > 0) {
      // Makes the compiler load the weights again: kept from the forward pass, they spill.
      block.warp_barrier();
      backpropagate(weights, units, inputs);
    }
  }

  template <int kOut, int kIn, class Visit>
  APPROXGAP_INLINE static void for_each_sum(const T* weights, const T (&inputs)[kIn][kSamples],
                                            const Visit& visit) {
    APPROXGAP_UNROLL
    for (int o = 0; o < kOut; ++o) {
      APPROXGAP_UNROLL
      for (int s = 0; s < kSamples; ++s) {
        T sum = weights[o * (kIn + 1) + kIn];
        APPROXGAP_UNROLL
        for (int i = 0; i < kIn; ++i) sum = mul_add(weights[o * (kIn + 1) + i], inputs[i][s], sum);
        visit(o, s, sum);
      }
    }
  }

  template <class Block>
  APPROXGAP_INLINE static void residuals_to_deltas(Block& block, Pass& pass,
                                                   T (&outputs)[kSamples]) {
    T squares = 0;
    APPROXGAP_UNROLL
    for (int s = 0; s < kSamples; ++s) {
      const T residual = pass.samples.in_batch[s] ? outputs[s] - pass.samples.targets[s] : T(0);
      squares = mul_add(residual, residual, squares);
      outputs[s] = residual * pass.loss_scale;
    }
    pass.sums.add(block, kLossPosition, squares);
  }

  template <int kOffset, int kIn, int kOut, class Block>
  APPROXGAP_INLINE static void add_gradient(Block& block, Sums& sums,
                                            const T (&inputs)[kIn][kSamples],
                                            const T (&deltas)[kOut][kSamples]) {
    APPROXGAP_UNROLL
    for (int p = kOut * (kIn + 1) - 1; p >= 0; --p) {
      const int o = p / (kIn + 1);
      const int i = p % (kIn + 1);
      T sum = i < kIn ? deltas[o][0] * inputs[i][0] : deltas[o][0];
      APPROXGAP_UNROLL
      for (int s = 1; s < kSamples; ++s) {
        sum = i < kIn ? mul_add(deltas[o][s], inputs[i][s], sum) : sum + deltas[o][s];
      }
      sums.add(block, position_of(kOffset + p), sum);
    }
  }

  template <int kIn, int kOut>
  APPROXGAP_INLINE static void backpropagate(const T* weights, const T (&deltas)[kOut][kSamples],
                                             T (&inputs)[kIn][kSamples]) {
    T sums[kIn][kSamples] = {};
    APPROXGAP_UNROLL
    for (int p = 0; p < kOut * kIn; ++p) {
      const int o = p / kIn;
      const int i = p % kIn;
      APPROXGAP_UNROLL
      for (int s = 0; s < kSamples; ++s) {
        sums[i][s] = mul_add(weights[o * (kIn + 1) + i], deltas[o][s], sums[i][s]);
      }
    }
    APPROXGAP_UNROLL
    for (int i = 0; i < kIn; ++i) {
      APPROXGAP_UNROLL
      for (int s = 0; s < kSamples; ++s) inputs[i][s] = Act::backward(sums[i][s], inputs[i][s]);
    }
  }
};

}  // namespace approxgap::gpu
