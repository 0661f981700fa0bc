// Which GPU kernel trains a model, and how it spreads the batch. Everything here follows from
// the model's own shape, precision and batch, so that its bits do not depend on its neighbours.
#pragma once

#include <algorithm>

#include "kernels/cuda/device/fused_train.hpp"
#include "kernels/shape.hpp"

namespace approxgap::gpu {

// Within these limits activations and gradients fit in registers, as runtime_compiler_test checks.
constexpr int kFusedMaxWidth = 16;
constexpr int kFusedMaxUnits = 64;
constexpr int kFusedMaxParameters = 640;
constexpr int kFusedActivationBytes = 256;  // for each thread

// The layered path takes a batch in tiles of at most this many samples.
constexpr int kMaxTileSamples = 4096;

inline bool fits_fused_kernel(const Shape& shape) {
  return shape.widest_layer() <= kFusedMaxWidth && shape.hidden_units() <= kFusedMaxUnits &&
         shape.parameter_count() <= kFusedMaxParameters;
}

// A second sample for each thread halves the shuffles, where the registers can hold it.
template <class T>
constexpr int fused_samples(int hidden_units) {
  return 2 * hidden_units * static_cast<int>(sizeof(T)) <= kFusedActivationBytes ? 2 : 1;
}

template <class T>
int fused_threads(const Shape& shape, int batch) {
  const int warps = ceil_div(batch, kWarpSize * fused_samples<T>(shape.hidden_units()));
  return kWarpSize * std::min(warps, kFusedMaxWarps<T>);
}

struct BatchTiling {
  int tiles;
  int samples;  // in each tile
};

inline BatchTiling tile_batch(int batch) {
  const int tiles = ceil_div(batch, kMaxTileSamples);
  return {tiles, round_up(ceil_div(batch, tiles), 64)};
}

}  // namespace approxgap::gpu
