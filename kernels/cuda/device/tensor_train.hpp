// The fused kernel for middle widths. A block keeps one model's weights in shared memory, and takes
// a tile of samples forwards and back through it there, on tensor cores. The gradient is the sum of
// the tiles' gradients in their order, whether one block adds them up or each has its own.
#pragma once

#include "kernels/cuda/device/block_product.hpp"
#include "kernels/cuda/device/fused_launch.hpp"
#include "kernels/cuda/device/warp_residuals.hpp"
#include "kernels/math/activations.hpp"

namespace approxgap::gpu {

constexpr int kTensorTileSamples = 64;

// In shared memory a layer has its inputs, a row of ones for the bias, and then its weights. Rows
// are an odd multiple of 4 apart, which spreads a fragment over the banks.
constexpr int kUnitStride = kTensorTileSamples + 4;

APPROXGAP_INLINE constexpr int unit_values(int units) {
  return round_up(units + 1, units % kFragmentRows == 0 ? kFragmentTerms : kFragmentRows) *
         kUnitStride;
}
APPROXGAP_INLINE constexpr int weight_stride(int inputs) {
  return round_up(inputs + 1, kFragmentTerms) + 4;
}
APPROXGAP_INLINE constexpr int layer_values(int inputs, int outputs) {
  return unit_values(inputs) + round_up(outputs, kFragmentTerms) * weight_stride(inputs);
}

// The layer that has `kIn` inputs, and through `Next` all later ones. kBits is that of
// round_operand.
template <class T, class Act, int kBits, int kWarps, bool kIsFirst, int kIn, int kOut, int... kRest>
struct TensorLayer {
  static constexpr bool kIsLast = sizeof...(kRest) == 0;
  static constexpr int kOwnParameters = kOut * (kIn + 1);
  static constexpr int kOwnValues = layer_values(kIn, kOut);
  static constexpr int kWeightStride = weight_stride(kIn);

  APPROXGAP_INLINE static constexpr auto next() {
    if constexpr (!kIsLast) return TensorLayer<T, Act, kBits, kWarps, false, kOut, kRest...>{};
  }

  APPROXGAP_INLINE static constexpr int shared_values() {
    if constexpr (kIsLast) {
      return kOwnValues + unit_values(1);
    } else {
      return kOwnValues + next().shared_values();
    }
  }

  // Coordinates are never rounded, so the products that take them are always split.
  template <int kRows, int kColumns, int kTerms, bool kPairedTerms>
  using Product =
      BlockProduct<T, kRows, kColumns, kTerms, kWarps, kBits == 0 || kIsFirst, kPairedTerms>;

  // `shared` starts at this layer, and is zero wherever nothing is put.
  template <class Block>
  APPROXGAP_INLINE static void load_weights(Block& block, const T* parameters, T* shared) {
    for (int sample = block.rank(); sample < kTensorTileSamples; sample += kWarps * kWarpSize) {
      shared[kIn * kUnitStride + sample] = 1;
    }
    T* weights = shared + unit_values(kIn);
    for (int p = block.rank(); p < kOwnParameters; p += kWarps * kWarpSize) {
      weights[p / (kIn + 1) * kWeightStride + p % (kIn + 1)] = round_operand(parameters[p], kBits);
    }
    if constexpr (!kIsLast)
      next().load_weights(block, parameters + kOwnParameters, shared + kOwnValues);
  }

  using BySample = Operand<T, 1, kUnitStride>;

  template <class Block, class FromSum>
  APPROXGAP_INLINE static void replace_outputs(Block& block, T* shared, const FromSum& from_sum) {
    T* const outputs = shared + kOwnValues;
    Product<kTensorTileSamples, kOut, kIn + 1, true>::run(
        block, BySample{shared}, Operand<T, kWeightStride, 1>{shared + unit_values(kIn)}, from_sum,
        [=](int sample, int unit, T value) { outputs[unit * kUnitStride + sample] = value; });
    block.barrier();
  }

  // Runs this layer and all later ones, forwards and back. A unit's gradient replaces its output.
  template <class Block, class AtOutput>
  APPROXGAP_INLINE static void run(Block& block, T* shared, T* gradient, bool accumulate,
                                   const AtOutput& at_output) {
    T* const inputs = shared;
    T* const outputs = shared + kOwnValues;
    const T* const weights = shared + unit_values(kIn);
    using ByUnit = Operand<T, kUnitStride, 1>;

    replace_outputs(block, shared, [](int /*sample*/, int /*unit*/, T sum) {
      return kIsLast ? sum : round_operand(Act::apply(sum), kBits);
    });
    if constexpr (kIsLast) {
      at_output(outputs);
    } else {
      next().run(block, outputs, gradient + kOwnParameters, accumulate, at_output);
    }
    block.barrier();
    if constexpr (Act::kNeedsInput && !kIsLast) {
      replace_outputs(block, shared, [=](int sample, int unit, T sum) {
        return round_operand(outputs[unit * kUnitStride + sample] * Act::slope(sum), kBits);
      });
    }

    Product<kOut, kIn + 1, kTensorTileSamples, false>::run(
        block, ByUnit{outputs}, ByUnit{inputs},
        [=](int unit, int input, T sum) {
          return accumulate ? gradient[unit * (kIn + 1) + input] + sum : sum;
        },
        [=](int unit, int input, T value) { gradient[unit * (kIn + 1) + input] = value; });
    block.barrier();
    if constexpr (!kIsFirst) {
      Product<kTensorTileSamples, kIn, kOut, true>::run(
          block, BySample{outputs}, Operand<T, 1, kWeightStride>{weights},
          [=](int sample, int input, T sum) {
            const T delta = Act::backward(sum, inputs[input * kUnitStride + sample]);
            return Act::kNeedsInput ? delta : round_operand(delta, kBits);
          },
          [=](int sample, int input, T value) { inputs[input * kUnitStride + sample] = value; });
    }
  }
};

template <class T, Activation kActivation, int kBits, int kWarps, int kInputs, int... kHidden>
struct TensorTrain {
  using Layers =
      TensorLayer<T, ActivationType<kActivation>, kBits, kWarps, true, kInputs, kHidden..., 1>;
  static constexpr int kParameters = count_parameters<kInputs, kHidden..., 1>();
  static constexpr int kMaxThreads = kWarps * kWarpSize;

  struct Shared {
    T layers[Layers::shared_values()];
    T targets[kTensorTileSamples];
    DeviceModel<T> model;
  };

  FusedLaunch<T> launch;

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& shared) const {
    const int index = block.index() / launch.gradients.parts;
    const int part = block.index() % launch.gradients.parts;
    const Population<T>& population = launch.population;
    DeviceModel<T>& model = shared.model;
    if (block.rank() == 0) model = population.models[index];
    for (int k = block.rank(); k < Layers::shared_values(); k += kMaxThreads) shared.layers[k] = 0;
    block.barrier();

    const int steps = launch.steps == 0 ? 1 : launch.steps_for(model);
    const UpdateRule<T> rule = make_update_rule<T>(model.settings);
    T* const gradient = launch.gradients.of(index, part);
    for (int step = 0; step < steps; ++step) {
      const StepPlan<T> plan = launch.plans[index * (launch.steps + 1LL) + step];
      Layers::load_weights(block, population.parameters + index * population.parameter_stride,
                           shared.layers);
      const int first = part * launch.gradients.samples_per_part;
      for (int done = 0; done < launch.gradients.samples_per_part; done += kTensorTileSamples) {
        add_tile(block, shared, {plan.first_node, first + done, done > 0}, gradient);
      }
      if (launch.steps == 0) return;

      const double loss = mean_loss(gradient[kParameters], model.settings);
      if (block.rank() == 0) record_step(model.progress, plan.curve_bin, loss);
      if (!is_finite(loss)) break;
      update_all(block, index, gradient, rule, plan);
      block.barrier();
    }
    if (block.rank() == 0) population.models[index].progress = model.progress;
  }

  struct Tile {
    int first_node;
    int first_sample;
    bool accumulate;
  };

  template <class Block>
  APPROXGAP_INLINE static void add_tile(Block& block, Shared& shared, const Tile& tile,
                                        T* gradient) {
    const DeviceModel<T>& model = shared.model;
    for (int k = block.rank(); k < (kInputs + 1) * kTensorTileSamples; k += kMaxThreads) {
      const int column = k / kTensorTileSamples;
      const int sample = k % kTensorTileSamples;
      T* row = column < kInputs ? shared.layers + column * kUnitStride : shared.targets;
      row[sample] = model.nodes[column * model.node_stride +
                                model.node_of(tile.first_node, tile.first_sample + sample)];
    }
    block.barrier();
    Layers::run(block, shared.layers, gradient, tile.accumulate, [&](T* outputs) {
      if (block.rank() >= kWarpSize) return;
      const T squares = warp_residuals_to_deltas(
          block, outputs, {kTensorTileSamples, tile.first_sample, model.settings.batch, kBits},
          [&](int sample) { return shared.targets[sample]; });
      if (block.rank() == 0)
        gradient[kParameters] = tile.accumulate ? gradient[kParameters] + squares : squares;
    });
  }

  // A few parameters at a time, so that their loads from global memory overlap.
  template <class Block>
  APPROXGAP_INLINE void update_all(Block& block, int index, const T* gradient,
                                   const UpdateRule<T>& rule, const StepPlan<T>& plan) const {
    constexpr int kTogether = 8;
    for (int first = block.rank(); first < kParameters; first += kTogether * kMaxThreads) {
      ParameterState<T> states[kTogether];
      T slopes[kTogether];
      APPROXGAP_UNROLL
      for (int k = 0; k < kTogether; ++k) {
        const int p = first + k * kMaxThreads < kParameters ? first + k * kMaxThreads : first;
        states[k] = launch.population.load(index, p);
        slopes[k] = gradient[p];
      }
      APPROXGAP_UNROLL
      for (int k = 0; k < kTogether; ++k) {
        if (first + k * kMaxThreads >= kParameters) continue;
        update(states[k], slopes[k], rule, plan);
        launch.population.store(index, first + k * kMaxThreads, states[k]);
      }
    }
  }
};

}  // namespace approxgap::gpu
