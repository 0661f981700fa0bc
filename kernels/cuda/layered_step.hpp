// A step for a group of models of any shape, layer by layer. Each model has a slot for each part
// of its batch that is under way. With one part the step is whole; with more it leaves the
// gradient.
#pragma once

#include "kernels/cuda/device/inner_layer.hpp"
#include "kernels/cuda/device/unit_gradients.hpp"
#include "kernels/cuda/layered_products.hpp"

namespace approxgap::gpu {

template <class Stream, class T>
class LayeredStep {
 public:
  LayeredStep(Stream& stream, const KernelPlan& kernel, const Population<T>& population, int models)
      : stream_(stream),
        kernel_(kernel),
        values_(models * population.parameter_stride),
        slots_(models * kernel.blocks_per_model),
        slot_stride_(1LL * layered_rows(kernel.shape) * kernel.samples_per_part),
        places_(layer_places(kernel.shape)),
        products_(stream, kernel, models),
        rows_(stream.template allocate<T>(slots_ * slot_stride_)) {
    if (operand_bits(kernel.precision) != 0)
      rounded_weights_ = stream.template allocate<T>(values_);
    lay_out({rounded_weights_ ? rounded_weights_.get() : population.parameters,
             population.parameter_stride, 0, kernel.blocks_per_model});
  }

  void enqueue(const RecordStep<T>& record) {
    const FusedLaunch<T>& launch = record.launch;
    if (rounded_weights_) {
      stream_.for_each(values_, RoundWeights<T>{launch.population.parameters,
                                                rounded_weights_.get(), layers_[0].operand_bits});
    }
    for (int part = 0; part < kernel_.parts; part += kernel_.blocks_per_model) {
      const BatchParts<T> parts{.models = launch.population.models,
                                .plans = launch.plans,
                                .rows = rows_from(rows_.get()),
                                .inputs = kernel_.shape.inputs,
                                .slots_each = kernel_.blocks_per_model,
                                .first_part = part};
      const GradientSink<T> sink{launch.population, launch.gradients,
                                 kernel_.updates_in_passing() ? record.outcomes : nullptr,
                                 part > 0};
      enqueue_forward(parts);
      stream_.launch(slots_, OutputLayer<T>{parts, layers_.back(), sink, record});
      enqueue_backward(parts, sink);
    }
  }

 private:
  void lay_out(const Matrices<T>& weights) {
    const Shape& shape = kernel_.shape;
    const int samples = kernel_.samples_per_part;
    T* next = rows_.get() + kQuad * samples;
    const auto take_rows = [&](int units) {
      return std::exchange(next, next + padded_units(units) * samples);
    };
    T* const deltas[2] = {take_rows(shape.widest_layer()), take_rows(shape.widest_layer())};
    for (std::size_t l = 0; l < shape.hidden.size(); ++l) {
      const int units = shape.hidden[l];
      T* const outputs = take_rows(units);
      layers_.push_back({.weights = weights,
                         .first_quad = places_[l].first_quad,
                         .units = units,
                         .padded_units = padded_units(units),
                         .samples = samples,
                         .slot_stride = slot_stride_,
                         .outputs = outputs,
                         .slopes = needs_input(shape.activation) ? take_rows(units) : outputs,
                         .deltas = deltas[l % 2],
                         .activation = shape.activation,
                         .operand_bits = operand_bits(kernel_.precision)});
    }
  }

  [[nodiscard]] Matrices<T> rows_from(T* first) const {
    return {first, slot_stride_, kernel_.samples_per_part};
  }

  [[nodiscard]] Matrices<T> weights_of(std::size_t l) const {
    Matrices<T> weights = layers_[l].weights;
    weights.data += places_[l].first_weight;
    weights.row_stride = places_[l].row_stride;
    return weights;
  }

  void enqueue_forward(const BatchParts<T>& parts) {
    const FirstLayer<T> first{parts, layers_[0]};
    stream_.for_each(1LL * slots_ * first.per_slot(), first);
    for (std::size_t l = 1; l < layers_.size(); ++l) {
      products_.enqueue({weights_of(l), rows_from(layers_[l - 1].outputs), layers_[l].padded_units,
                         layers_[l].samples, layers_[l - 1].padded_units},
                        ActivateSums<T>{layers_[l]});
    }
  }

  template <class Body>
  void launch(const Body& body) {
    stream_.launch(slots_ * body.per_slot(), body);
  }

  // A layer's weights pass the deltas on before their own gradient can change them.
  void enqueue_backward(const BatchParts<T>& parts, const GradientSink<T>& sink) {
    for (std::size_t l = layers_.size(); l-- > 0;) {
      const HiddenLayer<T>& layer = layers_[l];
      const int coordinates = l == 0 ? parts.inputs : 0;
      if (l + 1 == layers_.size()) {
        launch(UnitGradients<T, true>{parts, layer, sink, coordinates});
      } else {
        launch(UnitGradients<T, false>{parts, layer, sink, coordinates});
      }
      if (l == 0) return;
      const HiddenLayer<T>& before = layers_[l - 1];
      products_.enqueue({weights_of(l), rows_from(layer.deltas), before.padded_units, layer.samples,
                         layer.padded_units},
                        PropagateDeltas<T>{before});
      products_.enqueue(
          {rows_from(layer.deltas), rows_from(before.outputs), layer.padded_units,
           before.padded_units, layer.samples},
          TakeWeightGradient<T>{sink, places_[l].first_weight, places_[l].row_stride});
    }
  }

  Stream& stream_;
  const KernelPlan& kernel_;
  long long values_;
  int slots_;
  long long slot_stride_;
  std::vector<LayerPlaces> places_;
  LayeredProducts<Stream, T> products_;
  Buffer<Stream, T> rows_;
  Buffer<Stream, T> rounded_weights_;
  std::vector<HiddenLayer<T>> layers_;
};

}  // namespace approxgap::gpu
