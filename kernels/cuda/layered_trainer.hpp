// Trains a group of models of any shape, layer by layer, with batched matrix products. One step
// is recorded as a graph and replayed: it finds its number in device memory.
#pragma once

#include "kernels/cuda/device/layered_step.hpp"
#include "kernels/cuda/device/plan_steps.hpp"
#include "kernels/cuda/device_group.hpp"
#include "kernels/cuda/gemm.hpp"
#include "kernels/cuda/kernel_policy.hpp"

namespace approxgap::gpu {

// Rows of samples that one model needs: each layer's inputs and a row of ones, which carries the
// bias through the products; then two sets of deltas.
inline long long layered_rows(const Shape& shape) {
  return shape.inputs + shape.hidden_units() + std::ssize(shape.hidden) + 1 +
         2LL * shape.widest_layer();
}

template <class Stream, class T>
class LayeredTrainer final : public Trainer {
 public:
  LayeredTrainer(typename Stream::Device& device, const Shape& shape, std::span<Model> models)
      : stream_(device),
        shape_(shape),
        layers_(shape.layers()),
        tiling_(tile_batch(models.front().settings.batch)),
        group_(stream_, shape, models),
        row_memory_(stream_.template allocate<T>(models.size() * model_stride())),
        gradients_(
            stream_.template allocate<T>(models.size() * group_.population().parameter_stride)),
        plans_(stream_.template allocate<StepPlan<T>>(models.size())),
        outcomes_(stream_.template allocate<StepOutcome>(models.size())) {
    T* next = row_memory_.get();
    const auto take_rows = [&](int count) {
      const Rows<T> rows{next, model_stride(), count, tiling_.samples};
      next += rows.per_model();
      return rows;
    };
    for (const Layer& layer : layers_) {
      inputs_.push_back(take_rows(layer.inputs));
      const Rows<T> ones = take_rows(1);
      for_each_entry(ones, Fill<T>{ones, T(1)});
    }
    for (Rows<T>& deltas : deltas_) deltas = take_rows(shape.widest_layer());
    step_ = stream_.record([this] { enqueue_step(); });
  }

  void advance(long long steps) override {
    for (long long left = std::min(steps, group_.most_steps_left()); left > 0; --left) {
      stream_.replay(step_);
    }
    group_.fetch_progress();
  }

  void fetch() override { group_.fetch_arrays(); }

 private:
  [[nodiscard]] long long model_stride() const { return layered_rows(shape_) * tiling_.samples; }

  template <class Operation>
  void for_each_entry(const Rows<T>& rows, const Operation& operation) {
    stream_.for_each(group_.size() * rows.per_model(), operation);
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
    return {arrays + layer.offset, layer.inputs + 1, group_.population().parameter_stride,
            transposed};
  }

  void enqueue_step() {
    const Population<T> population = group_.population();
    stream_.for_each(group_.size(), PlanSteps<T>{population.models, plans_.get(), 1});
    for (int index = 0; index < tiling_.tiles; ++index) {
      const BatchTile<T> tile{population.models, plans_.get(), index * tiling_.samples};
      for_each_entry(inputs_[0], GatherInputs<T>{tile, inputs_[0]});
      for (std::size_t l = 0; l < layers_.size(); ++l) enqueue_forward(l);
      stream_.launch(group_.size(), ResidualsToDeltas<T>{.tile = tile,
                                                         .outputs = deltas_of(layers_.size() - 1),
                                                         .outcomes = outcomes_.get(),
                                                         .target_column = shape_.inputs,
                                                         .last_tile = index + 1 == tiling_.tiles});
      for (std::size_t l = layers_.size(); l-- > 0;) enqueue_backward(l, index > 0);
    }
    const int parameters = shape_.parameter_count();
    stream_.for_each(static_cast<long long>(group_.size()) * parameters,
                     UpdateParameters<T>{population, gradients_.get(), plans_.get(),
                                         outcomes_.get(), parameters});
  }

  void enqueue_forward(std::size_t l) {
    const Layer& layer = layers_[l];
    const bool hidden = l + 1 < layers_.size();
    const Rows<T> outputs = hidden ? inputs_[l + 1] : deltas_of(l);
    stream_.multiply(Gemm<T>{.m = tiling_.samples,
                             .n = layer.outputs,
                             .k = layer.inputs + 1,
                             .a = as_matrices(inputs_[l]),
                             .b = as_matrices(group_.population().parameters, layer),
                             .c = as_matrices(outputs),
                             .batch_count = group_.size()});
    if (!hidden) return;
    visit_activation(shape_.activation, [&](auto type) {
      for_each_entry(outputs, ActivateRows<T, decltype(type)>{outputs});
    });
  }

  void enqueue_backward(std::size_t l, bool accumulate) {
    const Layer& layer = layers_[l];
    stream_.multiply(Gemm<T>{.m = layer.inputs + 1,
                             .n = layer.outputs,
                             .k = tiling_.samples,
                             .a = as_matrices(inputs_[l], true),
                             .b = as_matrices(deltas_of(l)),
                             .c = as_matrices(gradients_.get(), layer),
                             .accumulate = accumulate,
                             .batch_count = group_.size()});
    if (l == 0) return;
    const Rows<T> earlier = deltas_of(l - 1);
    stream_.multiply(Gemm<T>{.m = tiling_.samples,
                             .n = layer.inputs,
                             .k = layer.outputs,
                             .a = as_matrices(deltas_of(l)),
                             .b = as_matrices(group_.population().parameters, layer, true),
                             .c = as_matrices(earlier),
                             .batch_count = group_.size()});
    visit_activation(shape_.activation, [&](auto type) {
      for_each_entry(earlier, BackpropagateRows<T, decltype(type)>{earlier, inputs_[l]});
    });
  }

  Stream stream_;
  Shape shape_;
  std::vector<Layer> layers_;
  BatchTiling tiling_;
  DeviceGroup<Stream, T> group_;
  Buffer<Stream, T> row_memory_;
  Buffer<Stream, T> gradients_;
  Buffer<Stream, StepPlan<T>> plans_;
  Buffer<Stream, StepOutcome> outcomes_;
  std::vector<Rows<T>> inputs_;
  Rows<T> deltas_[2] = {};
  typename Stream::Graph step_;
};

}  // namespace approxgap::gpu
