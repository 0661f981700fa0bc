// Many networks of one shape in fp64, each at its own points or along its own segments.
// A block takes one tile of a network's items at a time. A thread owns one item and a
// share of the units; layers pass through the block's scratch memory.
#pragma once

#include "kernels/cuda/device/population.hpp"
#include "kernels/math/trace.hpp"

namespace approxgap::gpu {

constexpr int kTileItems = kWarpSize;
constexpr int kUnitGroups = 4;
constexpr int kUnitsTogether = 4;

struct EvaluationTile {
  long long parameters;  // where its network starts
  long long input;       // where its first item's input is
  long long output;
  long long coordinate_stride;  // for points
  int count;                    // segments, or points
};

// An item is one segment.
struct AlongSegments {
  static constexpr int kCountPerTile = kTileItems;
  static constexpr bool kSumsTiles = false;
  const Segment* segments;
  Trace<double>* outputs;

  [[nodiscard]] APPROXGAP_INLINE Trace<double> load(const EvaluationTile& tile, int item,
                                                    int axis) const {
    const Segment& segment = segments[tile.input + (item < tile.count ? item : 0)];
    return trace_input(segment.from[axis], segment.to[axis]);
  }

  template <class Act>
  APPROXGAP_INLINE static void activate(Trace<double>& unit) {
    trace_activate<Act>(unit);
  }

  template <class Block>
  APPROXGAP_INLINE void store(Block& /*block*/, const EvaluationTile& tile, int item,
                              const Trace<double>& output) const {
    if (item < tile.count) outputs[tile.output + item] = output;
  }
};

// An item is kTraceNodes unrelated points, carried in a trace.
struct AtPoints {
  static constexpr int kCountPerTile = kTileItems * kTraceNodes;
  static constexpr bool kSumsTiles = false;
  const double* coordinates;
  double* outputs;

  [[nodiscard]] APPROXGAP_INLINE Trace<double> load(const EvaluationTile& tile, int item,
                                                    int axis) const {
    Trace<double> input{};
    APPROXGAP_UNROLL
    for (int k = 0; k < kTraceNodes; ++k) {
      const int point = k * kTileItems + item;
      if (point < tile.count) {
        input.values[k] = coordinates[tile.input + axis * tile.coordinate_stride + point];
      }
    }
    return input;
  }

  template <class Act>
  APPROXGAP_INLINE static void activate(Trace<double>& unit) {
    APPROXGAP_UNROLL
    for (double& value : unit.values) value = Act::apply(value);
  }

  template <class Block>
  APPROXGAP_INLINE void store(Block& /*block*/, const EvaluationTile& tile, int item,
                              const Trace<double>& output) const {
    APPROXGAP_UNROLL
    for (int k = 0; k < kTraceNodes; ++k) {
      const int point = k * kTileItems + item;
      if (point < tile.count) outputs[tile.output + point] = output.values[k];
    }
  }
};

// The same, where a column of targets follows the coordinates. A tile gives one value: the sum of
// its squared residuals.
struct AtNodes : AtPoints {
  static constexpr bool kSumsTiles = true;
  int target_column;

  template <class Block>
  APPROXGAP_INLINE void store(Block& block, const EvaluationTile& tile, int item,
                              const Trace<double>& output) const {
    const Trace<double> targets = load(tile, item, target_column);
    double squares = 0;
    APPROXGAP_UNROLL
    for (int k = 0; k < kTraceNodes; ++k) {
      const double residual = output.values[k] - targets.values[k];
      if (k * kTileItems + item < tile.count) squares = mul_add(residual, residual, squares);
    }
    squares = sum_over_warp(block, squares);
    if (item == 0) outputs[tile.output] = squares;
  }
};

// One item's traces of a layer. The same value of neighbouring items lies side by side.
struct TraceColumn {
  static constexpr int kValues = kTraceNodes + 1;
  double* data;

  APPROXGAP_INLINE Trace<double> operator()(int unit) const {
    Trace<double> trace;
    APPROXGAP_UNROLL
    for (int k = 0; k < kTraceNodes; ++k) trace.values[k] = at(unit, k);
    trace.unseen_squared = at(unit, kTraceNodes);
    return trace;
  }

  APPROXGAP_INLINE void put(int unit, const Trace<double>& trace) const {
    APPROXGAP_UNROLL
    for (int k = 0; k < kTraceNodes; ++k) at(unit, k) = trace.values[k];
    at(unit, kTraceNodes) = trace.unseen_squared;
  }

  [[nodiscard]] APPROXGAP_INLINE double& at(int unit, int value) const {
    return data[(unit * kValues + value) * kTileItems];
  }
};

template <class Act, class Items>
struct EvaluateNetworks {
  static constexpr int kMaxThreads = kTileItems * kUnitGroups;
  struct Shared {};

  Items items;
  const EvaluationTile* tiles;
  int tile_count;
  const double* parameters;
  const int* widths;  // inputs, then each hidden layer
  int hidden_layers;
  double* scratch;
  long long scratch_per_layer;  // each block has two layers' worth

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& /*shared*/) const {
    const int item = block.rank() % kTileItems;
    const int group = block.rank() / kTileItems;
    double* const own = scratch + 2 * scratch_per_layer * block.index() + item;
    for (int index = block.index(); index < tile_count; index += block.count()) {
      const EvaluationTile tile = tiles[index];
      TraceColumn inputs{own};
      TraceColumn outputs{own + scratch_per_layer};
      for (int axis = group; axis < widths[0]; axis += kUnitGroups) {
        inputs.put(axis, items.load(tile, item, axis));
      }
      block.barrier();

      const double* weights = parameters + tile.parameters;
      for (int layer = 0; layer < hidden_layers; ++layer) {
        const int fan_in = widths[layer];
        const int width = widths[layer + 1];
        const int together = width - width % (kUnitGroups * kUnitsTogether);
        for (int unit = group * kUnitsTogether; unit < together;
             unit += kUnitGroups * kUnitsTogether)
          run_units<kUnitsTogether>(weights, fan_in, unit, inputs, outputs);
        for (int unit = together + group; unit < width; unit += kUnitGroups)
          run_units<1>(weights, fan_in, unit, inputs, outputs);
        block.barrier();
        weights += width * (fan_in + 1);
        const TraceColumn finished = outputs;
        outputs = inputs;
        inputs = finished;
      }
      if (group == 0) {
        items.store(block, tile, item, trace_sum<double>(weights, widths[hidden_layers], inputs));
      }
      block.barrier();
    }
  }

  template <int kUnits>
  APPROXGAP_INLINE static void run_units(const double* weights, int fan_in, int first,
                                         const TraceColumn& inputs, const TraceColumn& outputs) {
    Trace<double> sums[kUnits];
    trace_sums(weights + first * (fan_in + 1), fan_in, inputs, sums);
    APPROXGAP_UNROLL
    for (int unit = 0; unit < kUnits; ++unit) {
      Items::template activate<Act>(sums[unit]);
      outputs.put(first + unit, sums[unit]);
    }
  }
};

}  // namespace approxgap::gpu
