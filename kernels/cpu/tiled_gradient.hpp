// The gradient of a network of any shape: a whole tile of samples goes through each layer in turn.
#pragma once

#include "kernels/cpu/products.hpp"
#include "kernels/cpu/residuals.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

template <class T>
APPROXGAP_INLINE void round_values(const T* from, T* to, int count, int bits) {
  for (int first = 0; first < count; first += kLanes<T>)
    round_to_bits(Lanes<T>::load(from + first), bits).store(to + first);
}

template <class Act, class T>
struct TiledGradient {
  APPROXGAP_INLINE static void add_tile(const TrainJob<T>& job, const T* nodes, int samples,
                                        Residuals<T>& residuals) {
    const Layer* layers = job.network.layers;
    const int last = job.network.layer_count - 1;
    const int vectors = ceil_div(samples, kLanes<T>);
    const auto span_of = [](const Layer& layer) { return (layer.inputs + 1) * kRowStride<T>; };

    for (int input = 0; input < layers[0].inputs; ++input, nodes += job.node_stride) {
      for (int first = 0; first < samples; first += kLanes<T>) {
        Lanes<T>::load(nodes + first).store(job.rows + input * kRowStride<T> + first);
      }
    }
    T* rows = job.rows;
    for (int l = 0; l <= last; ++l) {
      T* outputs = rows + span_of(layers[l]);
      if (l < last) {
        forward<Activate<Act>>(layers[l], job.operands, rows, outputs, vectors);
        round_rows(job, outputs, layers[l].outputs, vectors);
      } else {
        forward<Linear>(layers[l], job.operands, rows, outputs, vectors);
      }
      rows = outputs;
    }
    for (int first = 0; first < samples; first += kLanes<T>) {
      residuals.add(Lanes<T>::load(rows + first), nodes + first, samples - first)
          .store(rows + first);
    }
    for (int l = last; l >= 0; --l) {
      T* inputs = rows - span_of(layers[l]);
      if constexpr (Act::kNeedsInput) {
        if (l < last) forward<ScaleBySlope<Act>>(layers[l], job.operands, inputs, rows, vectors);
      }
      round_rows(job, rows, layers[l].outputs, vectors);
      add_gradient(layers[l], rows, inputs, vectors, job.gradient);
      if (l > 0) backward<Act>(layers[l], job.operands, rows, inputs, vectors);
      rows = inputs;
    }
  }

  APPROXGAP_INLINE static void flush(const TrainJob<T>& /*job*/) {}

  APPROXGAP_INLINE static void round_rows(const TrainJob<T>& job, T* rows, int count, int vectors) {
    for (int row = 0; job.operand_bits != 0 && row < count; ++row, rows += kRowStride<T>) {
      round_values(rows, rows, vectors * kLanes<T>, job.operand_bits);
    }
  }
};

}  // namespace approxgap::cpu::APPROXGAP_ISA
