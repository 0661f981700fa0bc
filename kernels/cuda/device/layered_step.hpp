// The element-wise work between the batched matrix products of a training step.
#pragma once

#include "kernels/cuda/device/fused_launch.hpp"
#include "kernels/cuda/device/warp_residuals.hpp"
#include "kernels/math/activations.hpp"

namespace approxgap::gpu {

// For each model, `rows` rows of `columns` samples.
template <class T>
struct Rows {
  T* data;
  long long model_stride;
  int rows;
  int columns;

  [[nodiscard]] APPROXGAP_INLINE long long per_model() const {
    return static_cast<long long>(rows) * columns;
  }

  // Indices run over the rows of all models. They fit 32 bits, which a GPU divides far faster.
  APPROXGAP_INLINE T& operator[](long long index) const {
    const auto entry = static_cast<unsigned>(index);
    const auto entries = static_cast<unsigned>(per_model());
    return data[entry / entries * model_stride + entry % entries];
  }
};

template <class T>
struct RoundWeights {
  const T* parameters;
  T* rounded;
  int bits;

  APPROXGAP_INLINE void operator()(long long index) const {
    rounded[index] = round_to_bits(parameters[index], bits);
  }
};

template <class T>
struct Fill {
  Rows<T> rows;
  T value;

  APPROXGAP_INLINE void operator()(long long index) const { rows[index] = value; }
};

// The samples of a batch that one pass through the layers takes.
template <class T>
struct BatchTile {
  DeviceModel<T>* models;
  const StepPlan<T>* plans;
  int first_sample;

  [[nodiscard]] APPROXGAP_INLINE T node_value(long long model, long long column, int sample) const {
    const DeviceModel<T>& owner = models[model];
    const int node = owner.node_of(plans[model].first_node, first_sample + sample);
    return owner.nodes[column * owner.node_stride + node];
  }
};

template <class T>
struct GatherInputs {
  BatchTile<T> tile;
  Rows<T> inputs;

  APPROXGAP_INLINE void operator()(long long index) const {
    inputs[index] =
        tile.node_value(index / inputs.per_model(), index / inputs.columns % inputs.rows,
                        static_cast<int>(index % inputs.columns));
  }
};

// A product with so few terms that storing it would cost more than working it out in passing.
// With no terms, the results are there already.
template <class T>
struct ThinProduct {
  Rows<T> terms;
  const T* weights;         // for each row of results, one for each row of terms
  long long weight_stride;  // between models

  APPROXGAP_INLINE T operator()(const Rows<T>& results, long long index) const {
    if (terms.rows == 0) return results[index];
    const unsigned row = static_cast<unsigned>(index) / results.columns;
    const unsigned model = row / results.rows;
    const T* own = weights + model * weight_stride + row % results.rows * terms.rows;
    const T* column =
        terms.data + model * terms.model_stride + static_cast<unsigned>(index) % results.columns;
    T sum = 0;
    for (int k = 0; k < terms.rows; ++k) sum = mul_add(own[k], column[k * terms.columns], sum);
    return sum;
  }
};

template <class T, class Act>
struct ActivateRows {
  ThinProduct<T> sums;
  Rows<T> units;
  int operand_bits;

  APPROXGAP_INLINE void operator()(long long index) const {
    units[index] = round_operand(Act::apply(sums(units, index)), operand_bits);
  }
};

template <class T, class Act>
struct BackpropagateRows {
  ThinProduct<T> sums;
  Rows<T> deltas;
  Rows<T> units;  // their sums if the activation needs those, else their outputs
  int operand_bits;

  APPROXGAP_INLINE void operator()(long long index) const {
    const T sum = sums(deltas, index);
    if constexpr (Act::kNeedsInput) {
      deltas[index] = round_operand(sum * Act::slope(units[index]), operand_bits);
    } else {
      deltas[index] = round_operand(Act::backward(sum, units[index]), operand_bits);
    }
  }
};

// A warp for each model.
template <class T>
struct ResidualsToDeltas {
  static constexpr int kMaxThreads = kWarpSize;
  struct Shared {};

  BatchTile<T> tile;
  Rows<T> outputs;
  PartialGradients<T> gradients;
  int parameter_count;
  int target_column;
  int operand_bits;

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& /*shared*/) const {
    const int model = block.index();
    T* const row = outputs.data + model * outputs.model_stride;
    const T share = warp_residuals_to_deltas(
        block, row,
        {outputs.columns, tile.first_sample, tile.models[model].settings.batch, operand_bits},
        [&](int sample) { return row[sample] - tile.node_value(model, target_column, sample); });
    const T squares = sum_over_warp(block, share);
    T& total = gradients.of(model, 0)[parameter_count];
    if (block.rank() == 0) total = tile.first_sample == 0 ? squares : total + squares;
  }
};

}  // namespace approxgap::gpu
