// Which GPU kernel trains a model, and how it spreads the batch. Everything here follows from the
// model's own shape, precision and batch and from the kind of GPU, so that its bits do not depend
// on its neighbours.
#pragma once

#include <algorithm>

#include "kernels/cuda/device/lm_train.hpp"
#include "kernels/cuda/device/narrow_train.hpp"
#include "kernels/cuda/device/tensor_train.hpp"
#include "kernels/shape.hpp"

namespace approxgap::gpu {

struct GpuTraits {
  int architecture;  // 90 for sm_90
  int multiprocessors;
  int shared_bytes;  // that one block may have
};

// Within these limits activations and gradients fit in registers, as runtime_compiler_test checks.
constexpr int kNarrowMaxWidth = 16;
constexpr int kNarrowMaxUnits = 64;
constexpr int kNarrowMaxParameters = 640;
constexpr int kNarrowActivationBytes = 256;  // for each thread
constexpr int kNarrowSamplesPerPart = 4096;

constexpr int kTensorArchitecture = 80;
constexpr int kTensorTilesInOneBlock = 8;
constexpr int kMostParts = 128;

constexpr int kLayeredTileSamples = 16384;

enum class KernelKind { kNarrow, kTensor, kLayered };
constexpr const char* kKernelNames[] = {"fused", "tensor", "cublas"};

// A second sample for each thread halves the shuffles, where the registers can hold it.
template <class T>
constexpr int narrow_samples(int hidden_units) {
  return 2 * hidden_units * static_cast<int>(sizeof(T)) <= kNarrowActivationBytes ? 2 : 1;
}

constexpr int tensor_warps(int widest_layer) { return widest_layer > 64 ? 8 : 4; }

struct KernelPlan {
  Shape shape;
  Precision precision;
  KernelKind kind = KernelKind::kLayered;
  int threads = 0;       // of a fused kernel's block
  int shared_bytes = 0;  // beyond those that it declares

  // The batch goes in equal parts: one after the other if layered, else each to its own block.
  int parts = 1;
  int samples_per_part = 0;

  // One block can take all parts in turn, and get the same bits.
  bool fits_one_block = false;

  // Equal for models that can train together.
  [[nodiscard]] int batch_layout() const { return parts * samples_per_part; }

  void divide(int batch, int most_parts, int granule) {
    samples_per_part = round_up(ceil_div(batch, most_parts), granule);
    parts = most_parts;
  }
};

template <class T>
int tensor_shared_bytes(const Shape& shape) {
  long long values = unit_values(1) + kTensorTileSamples;
  for (const Layer& layer : shape.layers()) values += layer_values(layer.inputs, layer.outputs);
  return static_cast<int>(values * sizeof(T) + sizeof(DeviceModel<T>));
}

inline bool fits_narrow_kernel(const Shape& shape, Precision precision) {
  return operand_bits(precision) == 0 && shape.widest_layer() <= kNarrowMaxWidth &&
         shape.hidden_units() <= kNarrowMaxUnits && shape.parameter_count() <= kNarrowMaxParameters;
}

inline KernelPlan plan_kernel(const GpuTraits& gpu, const Shape& shape, Precision precision,
                              int batch) {
  return visit_precision(precision, [&]<class T>(T /*type*/) {
    KernelPlan plan{shape, precision};
    if (fits_narrow_kernel(shape, precision)) {
      const int per_warp = kWarpSize * narrow_samples<T>(shape.hidden_units());
      const int warps = std::min(ceil_div(batch, per_warp), kNarrowMaxWarps<T>);
      plan.kind = KernelKind::kNarrow;
      plan.threads = warps * kWarpSize;
      plan.divide(batch, std::min(ceil_div(batch, kNarrowSamplesPerPart), kMostParts),
                  warps * per_warp);
      plan.fits_one_block = plan.parts == 1;
    } else if (gpu.architecture >= kTensorArchitecture &&
               tensor_shared_bytes<T>(shape) <= gpu.shared_bytes) {
      const int tiles = ceil_div(batch, kTensorTileSamples);
      plan.kind = KernelKind::kTensor;
      plan.threads = tensor_warps(shape.widest_layer()) * kWarpSize;
      plan.shared_bytes = tensor_shared_bytes<T>(shape);
      plan.fits_one_block = tiles <= kTensorTilesInOneBlock;
      plan.divide(batch, plan.fits_one_block ? tiles : std::min(ceil_div(tiles, 4), kMostParts),
                  kTensorTileSamples);
    } else {
      plan.divide(batch, ceil_div(batch, kLayeredTileSamples), 64);
    }
    return plan;
  });
}

// One multiprocessor has under a hundredth of the GPU's arithmetic. Past this much work, it is
// slower than the dozens of launches that a step on the libraries takes.
inline bool fits_fused_lm(const GpuTraits& gpu, const Shape& shape, int nodes) {
  constexpr double kMostMultiplyAdds = 4e8;
  constexpr int kMostNodes = 8192;
  const int count = shape.parameter_count();
  return gpu.architecture >= kTensorArchitecture && count <= kFusedLmParameters &&
         nodes <= kMostNodes && 0.5 * count * count * nodes <= kMostMultiplyAdds;
}

// Going in parts costs three launches a step. That pays when a tile is long work, and there are
// too few models to fill the GPU.
inline bool runs_in_one_block(const GpuTraits& gpu, const KernelPlan& plan, int models) {
  constexpr int kLongTileParameters = 3000;
  const bool worth_parts = plan.parts > 1 && 2 * models <= gpu.multiprocessors &&
                           plan.shape.parameter_count() >= kLongTileParameters;
  return plan.fits_one_block && !worth_parts;
}

}  // namespace approxgap::gpu
