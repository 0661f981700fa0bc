// The element-wise work between the batched matrix products of a training step.
#pragma once

#include "kernels/cuda/device/population.hpp"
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

  // Indices run over the rows of all models.
  APPROXGAP_INLINE T& operator[](long long index) const {
    return data[index / per_model() * model_stride + index % per_model()];
  }
};

struct StepOutcome {
  double squared_residuals;
  bool taken;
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

template <class T, class Act>
struct ActivateRows {
  Rows<T> units;

  APPROXGAP_INLINE void operator()(long long index) const {
    T& unit = units[index];
    unit = Act::apply(unit);
  }
};

template <class T, class Act>
struct BackpropagateRows {
  Rows<T> deltas;
  Rows<T> units;

  APPROXGAP_INLINE void operator()(long long index) const {
    T& delta = deltas[index];
    delta = Act::backward(delta, units[index]);
  }
};

// A warp for each model turns outputs into the loss's gradient, and records the step once the
// batch is complete.
template <class T>
struct ResidualsToDeltas {
  static constexpr int kMaxThreads = kWarpSize;
  struct Shared {};

  BatchTile<T> tile;
  Rows<T> outputs;
  StepOutcome* outcomes;
  int target_column;
  bool last_tile;

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& /*shared*/) const {
    DeviceModel<T>& model = tile.models[block.index()];
    const int batch = model.settings.batch;
    const T loss_scale = static_cast<T>(2.0 / batch);
    T* row = outputs.data + block.index() * outputs.model_stride;
    T squares = 0;
    for (int sample = block.rank(); sample < outputs.columns; sample += kWarpSize) {
      const T residual = tile.first_sample + sample < batch
                             ? row[sample] - tile.node_value(block.index(), target_column, sample)
                             : T(0);
      squares = mul_add(residual, residual, squares);
      row[sample] = residual * loss_scale;
    }
    for (int mask = 1; mask < kWarpSize; mask *= 2) squares += block.shuffle_xor(squares, mask);
    if (block.rank() != 0) return;

    StepOutcome& outcome = outcomes[block.index()];
    if (tile.first_sample == 0) outcome.squared_residuals = 0;
    outcome.squared_residuals += squares;
    outcome.taken = last_tile && steps_left(model.settings, model.progress) > 0 &&
                    record_step(model.progress, tile.plans[block.index()].curve_bin,
                                outcome.squared_residuals / batch);
  }
};

template <class T>
struct UpdateParameters {
  Population<T> population;
  const T* gradients;  // laid out like the parameters
  const StepPlan<T>* plans;
  const StepOutcome* outcomes;
  int parameter_count;

  APPROXGAP_INLINE void operator()(long long index) const {
    const long long model = index / parameter_count;
    const int parameter = static_cast<int>(index % parameter_count);
    if (!outcomes[model].taken) return;
    ParameterState<T> state = population.load(model, parameter);
    update(state, gradients[model * population.parameter_stride + parameter],
           make_update_rule<T>(population.models[model].settings), plans[model]);
    population.store(model, parameter, state);
  }
};

}  // namespace approxgap::gpu
