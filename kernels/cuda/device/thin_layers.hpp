// The parts of a layered step that are too thin for a matrix product: the first layer, the output
// layer and the biases.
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

  [[nodiscard]] APPROXGAP_INLINE T node_value(int slot, int column, int sample) const {
    const DeviceModel<T>& owner = models[slot / slots_each];
    const int node =
        owner.node_of(plans[slot / slots_each].first_node, first_sample(slot) + sample);
    return owner.nodes[column * owner.node_stride + node];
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
    Quad<T> coordinates[kBiasInQuad] = {};
    APPROXGAP_UNROLL
    for (int k = 0; k < kBiasInQuad * kQuad; ++k) {
      if (k / kQuad < parts.inputs)
        coordinates[k / kQuad][k % kQuad] = parts.node_value(slot, k / kQuad, sample + k % kQuad);
    }
    APPROXGAP_UNROLL
    for (int axis = 0; axis < kBiasInQuad; ++axis) {
      if (first_unit == 0) store_quad(coordinates[axis], parts.row(slot, axis) + sample);
    }
    Quad<T> upcoming = load_quad(own.unit_quad(first_unit));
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
    const T target = sample < own.samples ? parts.node_value(slot, parts.inputs, sample) : T(0);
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

// A warp for each unit sums over the samples for the unit's own quad. In the last layer it first
// finds the deltas, and sums for the unit's output weight too.
template <class T>
struct UnitGradients {
  static constexpr int kUnits = 8;
  static constexpr int kMaxThreads = kUnits * kWarpSize;
  struct Shared {};

  BatchParts<T> parts;
  HiddenLayer<T> layer;
  GradientSink<T> sink;
  bool is_first;
  bool is_last;

  [[nodiscard]] APPROXGAP_INLINE int per_slot() const { return layer.padded_units / kUnits; }

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& /*shared*/) const {
    const int slot = block.index() / per_slot();
    const int unit = block.index() % per_slot() * kUnits + block.rank() / kWarpSize;
    const int lane = block.rank() % kWarpSize;
    const HiddenLayer<T> own = layer.of(slot);
    const T output_weight = is_last ? own.weights.data[own.output_place(unit)] : T(0);
    Quad<T> slopes{};
    T output_slope = 0;
    APPROXGAP_UNROLL_TWICE
    for (int sample = lane * kQuad; sample < own.samples; sample += kWarpSize * kQuad) {
      const int at = own.at(unit, sample);
      Quad<T> deltas = load_quad(is_last ? parts.row(slot, kBiasInQuad) + sample : own.deltas + at);
      if (is_last) {
        output_slope = dot(deltas, load_quad(own.outputs + at), output_slope);
        APPROXGAP_UNROLL
        for (int s = 0; s < kQuad; ++s) deltas[s] *= output_weight;
        deltas = own.backward(deltas, load_quad(own.slopes + at));
        if (!is_first) store_quad(deltas, own.deltas + at);
      }
      add_slopes(slopes, deltas, slot, sample);
    }
    APPROXGAP_UNROLL
    for (int k = 0; k < kQuad; ++k) {
      if (is_first || k == kBiasInQuad) slopes[k] = sum_over_warp(block, slopes[k]);
    }
    if (is_last) output_slope = sum_over_warp(block, output_slope);
    if (lane > (is_last ? 1 : 0)) return;
    const auto to = sink.of(slot);
    const int place = lane == 0 ? own.first_quad + unit * kQuad : own.output_place(unit);
    to.take(place, to.fetch(place), lane == 0 ? slopes : Quad<T>{output_slope});
  }

 private:
  APPROXGAP_INLINE static T dot(const Quad<T>& a, const Quad<T>& b, T sum) {
    APPROXGAP_UNROLL
    for (int s = 0; s < kQuad; ++s) sum = mul_add(a[s], b[s], sum);
    return sum;
  }

  APPROXGAP_INLINE void add_slopes(Quad<T>& slopes, const Quad<T>& deltas, int slot,
                                   int sample) const {
    slopes[kBiasInQuad] += (deltas[0] + deltas[1]) + (deltas[2] + deltas[3]);
    APPROXGAP_UNROLL
    for (int axis = 0; axis < kBiasInQuad; ++axis) {
      if (is_first && axis < parts.inputs)
        slopes[axis] = dot(deltas, load_quad(parts.row(slot, axis) + sample), slopes[axis]);
    }
  }
};

}  // namespace approxgap::gpu
