// The gradient of a network of any shape: a whole tile of samples goes through each layer in turn.
#pragma once

#include "kernels/cpu/products.hpp"
#include "kernels/cpu/residuals.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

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
        forward<Activate<Act>>(layers[l], job.parameters, rows, outputs, vectors);
      } else {
        forward<Linear>(layers[l], job.parameters, rows, outputs, vectors);
      }
      rows = outputs;
    }
    for (int first = 0; first < samples; first += kLanes<T>) {
      residuals.add(Lanes<T>::load(rows + first), nodes + first, samples - first)
          .store(rows + first);
    }
    for (int l = last; l >= 0; --l) {
      T* inputs = rows - span_of(layers[l]);
      add_gradient(layers[l], rows, inputs, vectors, job.gradient);
      if (l > 0) backward<Act>(layers[l], job.parameters, rows, inputs, vectors);
      rows = inputs;
    }
  }

  APPROXGAP_INLINE static void flush(const TrainJob<T>& /*job*/) {}
};

}  // namespace approxgap::cpu::APPROXGAP_ISA
