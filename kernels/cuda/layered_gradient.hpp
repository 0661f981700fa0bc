// The gradient of a group of models of any shape, layer by layer, with batched matrix products.
#pragma once

#include "kernels/cuda/device/layered_step.hpp"
#include "kernels/cuda/device_group.hpp"
#include "kernels/cuda/gemm.hpp"
#include "kernels/cuda/kernel_policy.hpp"

namespace approxgap::gpu {

// The values that one model needs for a tile of samples: each layer's inputs and a row of ones,
// which carries the bias through the products; then two sets of deltas.
inline long long layered_values(const KernelPlan& kernel) {
  const Shape& shape = kernel.shape;
  const long long rows = shape.inputs + shape.hidden_units() + std::ssize(shape.hidden) + 1 +
                         2LL * shape.widest_layer();
  return rows * kernel.samples_per_part;
}

template <class Stream, class T>
class LayeredGradient {
 public:
  LayeredGradient(Stream& stream, const KernelPlan& kernel, const FusedLaunch<T>& arguments,
                  int models)
      : stream_(stream),
        kernel_(kernel),
        arguments_(arguments),
        models_(models),
        bits_(operand_bits(kernel.precision)),
        layers_(kernel.shape.layers()),
        row_memory_(stream.template allocate<T>(models * layered_values(kernel))),
        weights_(arguments.population.parameters) {
    stream.prepare_products();
    T* next = row_memory_.get();
    const auto take_rows = [&](int count) {
      const Rows<T> rows{next, layered_values(kernel), count, kernel.samples_per_part};
      next += rows.per_model();
      return rows;
    };
    for (const Layer& layer : layers_) {
      inputs_.push_back(take_rows(layer.inputs));
      const Rows<T> ones = take_rows(1);
      for_each_entry(ones, Fill<T>{ones, T(1)});
    }
    for (Rows<T>& deltas : deltas_) deltas = take_rows(kernel.shape.widest_layer());
    if (bits_ != 0) {
      rounded_weights_ =
          stream.template allocate<T>(models * arguments.population.parameter_stride);
      weights_ = rounded_weights_.get();
    }
  }

  void enqueue() {
    if (bits_ != 0) {
      stream_.for_each(models_ * arguments_.population.parameter_stride,
                       RoundWeights<T>{arguments_.population.parameters, weights_, bits_});
    }
    for (int part = 0; part < kernel_.parts; ++part) {
      const BatchTile<T> tile{arguments_.population.models, arguments_.plans,
                              part * kernel_.samples_per_part};
      for_each_entry(inputs_[0], GatherInputs<T>{tile, inputs_[0]});
      for (std::size_t l = 0; l < layers_.size(); ++l) enqueue_forward(l);
      stream_.launch(models_,
                     ResidualsToDeltas<T>{.tile = tile,
                                          .outputs = deltas_of(layers_.size() - 1),
                                          .gradients = arguments_.gradients,
                                          .parameter_count = kernel_.shape.parameter_count(),
                                          .target_column = kernel_.shape.inputs,
                                          .operand_bits = bits_});
      for (std::size_t l = layers_.size(); l-- > 0;) enqueue_backward(l, part > 0);
    }
  }

 private:
  template <class Operation>
  void for_each_entry(const Rows<T>& rows, const Operation& operation) {
    stream_.for_each(models_ * rows.per_model(), operation);
  }

  // The gradient with respect to the sums of layer l; for the last layer, first its outputs.
  [[nodiscard]] Rows<T> deltas_of(std::size_t l) const {
    Rows<T> rows = deltas_[l % 2];
    rows.rows = layers_[l].outputs;
    return rows;
  }

  // To cuBLAS, rows of samples are samples x units, and a layer is (inputs + 1) x outputs.
  static MatrixBatch<T> as_matrices(const Rows<T>& rows, bool transposed = false) {
    return {rows.data, rows.columns, rows.model_stride, transposed};
  }

  MatrixBatch<T> as_matrices(T* arrays, const Layer& layer, bool transposed = false) const {
    return {arrays + layer.offset, layer.inputs + 1, arguments_.population.parameter_stride,
            transposed};
  }

  // The first layer's products take coordinates, which are never rounded.
  void multiply(std::size_t l, Gemm<T> gemm) {
    gemm.batch_count = models_;
    gemm.operand_bits = l == 0 ? 0 : bits_;
    stream_.multiply(gemm);
  }

  [[nodiscard]] ThinProduct<T> thin_product(const Rows<T>& terms, const Layer& layer) const {
    return {terms, weights_ + layer.offset, arguments_.population.parameter_stride};
  }

  void enqueue_sums(std::size_t l, const Rows<T>& outputs) {
    const Layer& layer = layers_[l];
    multiply(l, {.m = outputs.columns,
                 .n = layer.outputs,
                 .k = layer.inputs + 1,
                 .a = as_matrices(inputs_[l]),
                 .b = as_matrices(weights_, layer),
                 .c = as_matrices(outputs)});
  }

  void enqueue_forward(std::size_t l) {
    const bool hidden = l + 1 < layers_.size();
    const Rows<T> outputs = hidden ? inputs_[l + 1] : deltas_of(l);
    ThinProduct<T> sums{};
    if (l == 0) {
      sums = thin_product(inputs_[0], layers_[0]);
      ++sums.terms.rows;  // the ones
    } else {
      enqueue_sums(l, outputs);
    }
    if (!hidden) return;
    visit_activation(kernel_.shape.activation, [&](auto type) {
      for_each_entry(outputs, ActivateRows<T, decltype(type)>{sums, outputs, bits_});
    });
  }

  void enqueue_backward(std::size_t l, bool accumulate) {
    const Layer& layer = layers_[l];
    const Rows<T> deltas = deltas_of(l);
    multiply(l, {.m = layer.inputs + 1,
                 .n = layer.outputs,
                 .k = deltas.columns,
                 .a = as_matrices(inputs_[l], true),
                 .b = as_matrices(deltas),
                 .c = as_matrices(arguments_.gradients.data, layer),
                 .accumulate = accumulate});
    if (l == 0) return;
    const Rows<T> earlier = deltas_of(l - 1);
    visit_activation(kernel_.shape.activation, [&](auto type) {
      ThinProduct<T> sums{};
      if (layer.outputs == 1 && !type.kNeedsInput) {
        sums = thin_product(deltas, layer);
      } else {
        multiply(l, {.m = deltas.columns,
                     .n = layer.inputs,
                     .k = layer.outputs,
                     .a = as_matrices(deltas),
                     .b = as_matrices(weights_, layer, true),
                     .c = as_matrices(earlier)});
      }
      Rows<T> units = inputs_[l];
      if (type.kNeedsInput) {
        units.data = deltas.data;  // which are no longer needed
        enqueue_sums(l - 1, units);
      }
      for_each_entry(earlier, BackpropagateRows<T, decltype(type)>{sums, earlier, units, bits_});
    });
  }

  Stream& stream_;
  const KernelPlan& kernel_;
  FusedLaunch<T> arguments_;
  int models_;
  int bits_;
  std::vector<Layer> layers_;
  Buffer<Stream, T> row_memory_;
  Buffer<Stream, T> rounded_weights_;
  T* weights_;
  std::vector<Rows<T>> inputs_;
  Rows<T> deltas_[2] = {};
};

}  // namespace approxgap::gpu
