// The first layer and the output layer of a layered step, which are too thin for a matrix product.
#pragma once

#include "kernels/cuda/device/gradient_sink.hpp"
#include "kernels/cuda/device/hidden_layer.hpp"
#include "kernels/cuda/device/warp_residuals.hpp"

namespace approxgap::gpu {

template <class T>
struct RoundWeights {
  const T* parameters;
  T* rounded;
  int bits;

  APPROXGAP_INLINE void operator()(long long index) const {
    rounded[index] = round_to_bits(parameters[index], bits);
  }
};

// The parts of the batches that the slots hold.
template <class T>
struct BatchParts {
  DeviceModel<T>* models;
  const StepPlan<T>* plans;
  Matrices<T> rows;  // the coordinates, and at kBiasInQuad the output's deltas
  int inputs;
  int slots_each;
  int first_part;

  [[nodiscard]] APPROXGAP_INLINE int first_sample(int slot) const {
    return (first_part + slot % slots_each) * rows.row_stride;
  }

  struct Nodes {
    const DeviceModel<T>& model;
    int first_node;
    int first_sample;

    [[nodiscard]] APPROXGAP_INLINE T value(int column, int sample) const {
      return model
          .nodes[column * model.node_stride + model.node_of(first_node, first_sample + sample)];
    }
  };

  [[nodiscard]] APPROXGAP_INLINE Nodes nodes(int slot) const {
    return {models[slot / slots_each], plans[slot / slots_each].first_node, first_sample(slot)};
  }

  [[nodiscard]] APPROXGAP_INLINE T* row(int slot, int index) const {
    return rows.of(slot) + index * rows.row_stride;
  }
};

// For each quad of samples of a few units.
template <class T>
struct FirstLayer {
  static constexpr int kUnits = 8;

  BatchParts<T> parts;
  HiddenLayer<T> layer;

  [[nodiscard]] APPROXGAP_INLINE int per_slot() const {
    return layer.padded_units / kUnits * (layer.samples / kQuad);
  }

  APPROXGAP_INLINE void operator()(long long index) const {
    const int slot = static_cast<int>(index) / per_slot();
    const int entry = static_cast<int>(index) % per_slot() * kQuad;
    const int first_unit = entry / layer.samples * kUnits;
    const int sample = entry % layer.samples;
    const HiddenLayer<T> own = layer.of(slot);
    Quad<T> upcoming = load_quad(own.unit_quad(first_unit));

    // Axes that the network lacks repeat the first, with weight 0: a branch would make loads wait.
    const auto nodes = parts.nodes(slot);
    Quad<T> coordinates[kBiasInQuad];
    APPROXGAP_UNROLL
    for (int k = 0; k < kBiasInQuad * kQuad; ++k) {
      const int axis = k / kQuad;
      coordinates[axis][k % kQuad] =
          nodes.value(axis < parts.inputs ? axis : 0, sample + k % kQuad);
    }
    APPROXGAP_UNROLL
    for (int axis = 0; axis < kBiasInQuad; ++axis) {
      if (first_unit == 0) store_quad(coordinates[axis], parts.row(slot, axis) + sample);
    }
    APPROXGAP_NO_UNROLL
    for (int unit = first_unit; unit < first_unit + kUnits; ++unit) {
      const Quad<T> weights = upcoming;
      upcoming = load_quad(own.unit_quad(unit + 1));
      Quad<T> sums{};
      APPROXGAP_UNROLL
      for (int s = 0; s < kQuad; ++s) {
        APPROXGAP_UNROLL
        for (int axis = 0; axis < kBiasInQuad; ++axis)
          sums[s] = mul_add(weights[axis], coordinates[axis][s], sums[s]);
        sums[s] += weights[kBiasInQuad];
      }
      own.activate(unit, sample, sums);
    }
  }
};

// A block for each slot finds the outputs, their deltas and the loss.
template <class T>
struct OutputLayer {
  static constexpr int kMaxThreads = 1024;
  static constexpr int kMostSamples = kMaxThreads;

  struct Shared {
    T shares[kMaxThreads * kQuad];  // of the outputs: a row of samples for each group of threads
    T sums[kMaxThreads / kWarpSize][2];
  };

  BatchParts<T> parts;
  HiddenLayer<T> last;
  GradientSink<T> sink;
  RecordStep<T> record;

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& shared) const {
    const int slot = block.index();
    const HiddenLayer<T> own = last.of(slot);
    const int groups = kMaxThreads * kQuad / own.samples;
    const int sample = block.rank();
    const T target = sample < own.samples ? parts.nodes(slot).value(parts.inputs, sample) : T(0);
    share_outputs(block, shared, own, groups);
    block.barrier();

    if (sample < own.samples) {
      const int first = sample / kWarpSize * kWarpSize;
      T* const deltas = parts.row(slot, kBiasInQuad) + first;
      const OutputRow row{kWarpSize, parts.first_sample(slot) + first,
                          parts.models[slot / parts.slots_each].settings.batch, own.operand_bits};
      const T square = warp_residuals_to_deltas(block, deltas, row, [&](int /*lane*/) {
        T output = own.weights.data[own.output_place(own.padded_units)];
        for (int group = 0; group < groups; ++group)
          output += shared.shares[group * own.samples + sample];
        return output - target;
      });
      const T sums[2] = {sum_over_warp(block, deltas[sample - first]),
                         sum_over_warp(block, square)};
      if (sample % kWarpSize < 2) shared.sums[first / kWarpSize][sample % 2] = sums[sample % 2];
    }
    block.barrier();
    if (block.rank() == 0) finish(shared, slot);
  }

 private:
  template <class Block>
  APPROXGAP_INLINE static void share_outputs(Block& block, Shared& shared,
                                             const HiddenLayer<T>& own, int groups) {
    const int group = block.rank() * kQuad / own.samples;
    const int sample = block.rank() * kQuad % own.samples;
    Quad<T> shares{};
    APPROXGAP_UNROLL_FOUR_TIMES
    for (int unit = group; unit < own.units; unit += groups) {
      const T weight = own.weights.data[own.output_place(unit)];
      const Quad<T> outputs = load_quad(own.outputs + own.at(unit, sample));
      APPROXGAP_UNROLL
      for (int s = 0; s < kQuad; ++s) shares[s] = mul_add(weight, outputs[s], shares[s]);
    }
    store_quad(shares, shared.shares + block.rank() * kQuad);
  }

  APPROXGAP_INLINE void finish(const Shared& shared, int slot) const {
    T bias_slope = 0;
    T squares = 0;
    for (int warp = 0; warp < last.samples / kWarpSize; ++warp) {
      bias_slope += shared.sums[warp][0];
      squares += shared.sums[warp][1];
    }
    if (sink.outcomes != nullptr) record.record(slot, squares);
    const auto own = sink.of(slot);
    const int bias = last.output_place(last.padded_units);
    own.take(bias, own.fetch(bias), {bias_slope});
    if (!own.updates) own.take(record.loss_place, own.fetch(record.loss_place), {squares});
  }
};

}  // namespace approxgap::gpu
