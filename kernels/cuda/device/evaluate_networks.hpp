// Many networks of one shape in fp64, each at its own points or along its own segments.
// A block takes one tile of a network's items at a time. A thread owns one item and every
// kUnitGroups-th unit; layers pass through the block's scratch memory.
#pragma once

#include "kernels/cuda/device/population.hpp"
#include "kernels/math/trace.hpp"

namespace approxgap::gpu {

constexpr int kTileItems = kWarpSize;
constexpr int kUnitGroups = 4;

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
  const Segment* segments;
  Trace<double>* traces;

  [[nodiscard]] APPROXGAP_INLINE Trace<double> load(const EvaluationTile& tile, int item,
                                                    int axis) const {
    const Segment& segment = segments[tile.input + (item < tile.count ? item : 0)];
    return trace_input(segment.from[axis], segment.to[axis]);
  }

  template <class Act>
  APPROXGAP_INLINE static void activate(Trace<double>& unit) {
    trace_activate<Act>(unit);
  }

  APPROXGAP_INLINE void store(const EvaluationTile& tile, int item,
                              const Trace<double>& output) const {
    if (item < tile.count) traces[tile.output + item] = output;
  }
};

// An item is kTraceNodes unrelated points, carried in a trace.
struct AtPoints {
  static constexpr int kCountPerTile = kTileItems * kTraceNodes;
  const double* coordinates;
  double* values;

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

  APPROXGAP_INLINE void store(const EvaluationTile& tile, int item,
                              const Trace<double>& output) const {
    APPROXGAP_UNROLL
    for (int k = 0; k < kTraceNodes; ++k) {
      const int point = k * kTileItems + item;
      if (point < tile.count) values[tile.output + point] = output.values[k];
    }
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
  Trace<double>* scratch;
  long long scratch_per_layer;  // each block has two layers' worth

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& /*shared*/) const {
    const int item = block.rank() % kTileItems;
    const int group = block.rank() / kTileItems;
    Trace<double>* const own = scratch + 2 * scratch_per_layer * block.index() + item;
    for (int index = block.index(); index < tile_count; index += block.count()) {
      const EvaluationTile tile = tiles[index];
      Trace<double>* inputs = own;
      Trace<double>* outputs = own + scratch_per_layer;
      const auto input = [&](int i) -> const Trace<double>& { return inputs[i * kTileItems]; };
      for (int axis = group; axis < widths[0]; axis += kUnitGroups) {
        inputs[axis * kTileItems] = items.load(tile, item, axis);
      }
      block.barrier();

      const double* weights = parameters + tile.parameters;
      for (int layer = 0; layer < hidden_layers; ++layer) {
        const int fan_in = widths[layer];
        for (int unit = group; unit < widths[layer + 1]; unit += kUnitGroups) {
          Trace<double> sum = trace_sum<double>(weights + unit * (fan_in + 1), fan_in, input);
          Items::template activate<Act>(sum);
          outputs[unit * kTileItems] = sum;
        }
        block.barrier();
        weights += widths[layer + 1] * (fan_in + 1);
        Trace<double>* const finished = outputs;
        outputs = inputs;
        inputs = finished;
      }
      if (group == 0) {
        items.store(tile, item, trace_sum<double>(weights, widths[hidden_layers], input));
      }
      block.barrier();
    }
  }
};

}  // namespace approxgap::gpu
