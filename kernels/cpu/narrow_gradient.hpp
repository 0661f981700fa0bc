// The gradient of a network whose hidden layers all have one small width. A few vectors of samples
// go forwards and back through the whole network in straight-line code, since loops over so few
// units would cost as much as their arithmetic. Each parameter has a vector of partial sums.
#pragma once

#include "kernels/cpu/isa_kernels.hpp"
#include "kernels/cpu/residuals.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

// Wider layers leave registers for only one vector of samples, and tiles are then faster.
constexpr int kWidestNarrow = kVectorRegisters / 4;

template <class Act, class T, int kWidth>
class NarrowGradient {
 public:
  APPROXGAP_INLINE static void add_tile(const TrainJob<T>& job, const T* nodes, int samples,
                                        Residuals<T>& residuals) {
    int first = 0;
    for (; samples - first > kVectors / 2 * kLanes<T>; first += kVectors * kLanes<T>) {
      add_vectors<kVectors>(job, nodes + first, samples - first, residuals);
    }
    for (; first < samples; first += kLanes<T>) {
      add_vectors<1>(job, nodes + first, samples - first, residuals);
    }
  }

  // Adds the partial sums to the gradient, and clears them.
  APPROXGAP_INLINE static void flush(const TrainJob<T>& job) {
    using V = Lanes<T>;
    for (int first = 0; first < job.padded_parameters; first += kLanes<T>) {
      V partial[kLanes<T>];
      APPROXGAP_UNROLL_FULLY
      for (int k = 0; k < kLanes<T>; ++k) {
        T* sums = job.lane_sums + (first + k) * kLanes<T>;
        partial[k] = V::load(sums);
        V(T(0)).store(sums);
      }
      T totals[kLanes<T>];
      sum_lanes(partial, totals);
      (V::load(job.gradient + first) + V::load(totals)).store(job.gradient + first);
    }
  }

 private:
  // A layer's units for these vectors take half the registers.
  static constexpr int kVectors = kVectorRegisters / (kWidth <= 4 ? 8 : 16);
  static constexpr int kLayerParameters = kWidth * (kWidth + 1);

  template <int kCount>
  APPROXGAP_INLINE static void add_vectors(const TrainJob<T>& job, const T* nodes, int samples,
                                           Residuals<T>& residuals) {
    using V = Lanes<T, kCount>;
    constexpr int kUnit = kCount * kLanes<T>;  // values that a unit has in `units`
    const int inputs = job.network.layers[0].inputs;
    const int depth = job.network.layer_count - 1;
    const T* const parameters = job.parameters;
    T* const lane_sums = job.lane_sums;
    T* units = job.rows;

    V layer[kWidth];
    weighted_sums(parameters, inputs, nodes, job.node_stride, layer);
    int offset = kWidth * (inputs + 1);
    for (int l = 1;; ++l, offset += kLayerParameters, units += kWidth * kUnit) {
      APPROXGAP_UNROLL_FULLY
      for (int o = 0; o < kWidth; ++o) Act::apply(layer[o]).store(units + o * kUnit);
      if (l == depth) break;
      weighted_sums(parameters + offset, kWidth, units, kUnit, layer);
    }
    V output[1];
    weighted_sums(parameters + offset, kWidth, units, kUnit, output);
    output[0] = residuals.add(output[0], nodes + inputs * job.node_stride, samples);

    backpropagate(parameters + offset, output, units, lane_sums + offset * kLanes<T>);
    for (int l = depth;; --l) {
      APPROXGAP_UNROLL_FULLY
      for (int o = 0; o < kWidth; ++o) layer[o] = V::load(units + o * kUnit);
      if (l == 1) break;
      offset -= kLayerParameters;
      units -= kWidth * kUnit;
      scale_by_slopes(parameters + offset, kWidth, units, kUnit, layer);
      backpropagate(parameters + offset, layer, units, lane_sums + offset * kLanes<T>);
    }
    scale_by_slopes(parameters, inputs, nodes, job.node_stride, layer);
    for (int i = 0; i < inputs; ++i) {
      add_column(layer, V::load(nodes + i * job.node_stride), lane_sums + i * kLanes<T>, inputs);
    }
    add_biases(layer, lane_sums, inputs);
  }

  template <class V, int kOutputs>
  APPROXGAP_INLINE static void weighted_sums(const T* weights, int inputs, const T* values,
                                             std::ptrdiff_t stride, V (&sums)[kOutputs]) {
    const V first = V::load(values);
    APPROXGAP_UNROLL_FULLY
    for (int o = 0; o < kOutputs; ++o) {
      sums[o] = mul_add(V(weights[o * (inputs + 1)]), first, V(weights[o * (inputs + 1) + inputs]));
    }
    for (int i = 1; i < inputs; ++i) {
      const V input = V::load(values + i * stride);
      APPROXGAP_UNROLL_FULLY
      for (int o = 0; o < kOutputs; ++o)
        sums[o] = mul_add(V(weights[o * (inputs + 1) + i]), input, sums[o]);
    }
  }

  // Forms a layer's sums again, if the activation's derivative needs them.
  template <class V>
  APPROXGAP_INLINE static void scale_by_slopes(const T* weights, int inputs, const T* values,
                                               std::ptrdiff_t stride, V (&deltas)[kWidth]) {
    if constexpr (Act::kNeedsInput) {
      V sums[kWidth];
      weighted_sums(weights, inputs, values, stride, sums);
      for (int o = 0; o < kWidth; ++o) deltas[o] = deltas[o] * Act::slope(sums[o]);
    }
  }

  // Adds a layer's gradient, and puts that of its inputs in their place.
  template <int kCount, int kOutputs>
  APPROXGAP_INLINE static void backpropagate(const T* weights,
                                             const Lanes<T, kCount> (&deltas)[kOutputs], T* inputs,
                                             T* lane_sums) {
    using V = Lanes<T, kCount>;
    for (int i = 0; i < kWidth; ++i, inputs += kCount * kLanes<T>) {
      const V input = V::load(inputs);
      V sum = V(weights[i]) * deltas[0];
      APPROXGAP_UNROLL_FULLY
      for (int o = 1; o < kOutputs; ++o)
        sum = mul_add(V(weights[o * (kWidth + 1) + i]), deltas[o], sum);
      Act::backward(sum, input).store(inputs);
      add_column(deltas, input, lane_sums + i * kLanes<T>, kWidth);
    }
    add_biases(deltas, lane_sums, kWidth);
  }

  template <class V, int kOutputs>
  APPROXGAP_INLINE static void add_column(const V (&deltas)[kOutputs], const V& input, T* sums,
                                          int inputs) {
    APPROXGAP_UNROLL_FULLY
    for (int o = 0; o < kOutputs; ++o, sums += (inputs + 1) * kLanes<T>) {
      add_products(deltas[o], input, Lanes<T>::load(sums)).store(sums);
    }
  }

  template <class V, int kOutputs>
  APPROXGAP_INLINE static void add_biases(const V (&deltas)[kOutputs], T* lane_sums, int inputs) {
    T* sums = lane_sums + inputs * kLanes<T>;
    APPROXGAP_UNROLL_FULLY
    for (int o = 0; o < kOutputs; ++o, sums += (inputs + 1) * kLanes<T>) {
      add_parts(deltas[o], Lanes<T>::load(sums)).store(sums);
    }
  }
};

}  // namespace approxgap::cpu::APPROXGAP_ISA
