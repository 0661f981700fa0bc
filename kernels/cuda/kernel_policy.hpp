// Which GPU kernel trains a model, and in what parts it sums the batch. Both follow from the
// model's own shape, precision and batch and from the kind of GPU, so that its bits do not depend
// on its neighbours. Those decide only how the parts are spread over the GPU.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/cuda/device/lm_train.hpp"
#include "kernels/cuda/device/narrow_train.hpp"
#include "kernels/cuda/device/thin_layers.hpp"
#include "kernels/cuda/tensor_policy.hpp"

namespace approxgap::gpu {

// Within these limits activations and gradients fit in registers, as runtime_compiler_test checks.
constexpr int kNarrowMaxWidth = 16;
constexpr int kNarrowMaxUnits = 64;
constexpr int kNarrowMaxParameters = 640;
constexpr int kNarrowActivationBytes = 256;  // for each thread
constexpr int kNarrowSamplesPerPart = 4096;
constexpr int kNarrowFasterWidth = 12;  // than the tensor kernel

constexpr int kLayeredMostSlots = 32;               // for each model
constexpr long long kLayeredSlotValues = 64 << 20;  // for each model

// A second sample for each thread halves the shuffles, where the registers can hold it.
template <class T>
constexpr int narrow_samples(int hidden_units) {
  return 2 * hidden_units * static_cast<int>(sizeof(T)) <= kNarrowActivationBytes ? 2 : 1;
}

inline bool fits_narrow_kernel(const GpuTraits& gpu, const Shape& shape, Precision precision) {
  const int most_width =
      gpu.architecture < kTensorArchitecture ? kNarrowMaxWidth : kNarrowFasterWidth;
  return operand_bits(precision) == 0 && shape.widest_layer() <= most_width &&
         shape.hidden_units() <= kNarrowMaxUnits && shape.parameter_count() <= kNarrowMaxParameters;
}

template <class T>
void plan_narrow(KernelPlan& plan, int batch) {
  const int per_warp = kWarpSize * narrow_samples<T>(plan.shape.hidden_units());
  const int warps =
      std::min<int>(std::bit_ceil<unsigned>(ceil_div(batch, per_warp)), kNarrowMaxWarps<T>);
  plan.kind = KernelKind::kNarrow;
  plan.threads = warps * kWarpSize;
  plan.divide(batch, std::min(ceil_div(batch, kNarrowSamplesPerPart), kMostParts),
              warps * per_warp);
  plan.blocks_per_model = plan.parts;
  plan.stepwise = plan.parts > 1;
}

inline long long layered_slot_values(const Shape& shape, int samples) {
  return 1LL * layered_rows(shape) * samples + layered_parameter_values(shape);
}

template <class T>
void plan_layered(KernelPlan& plan, const GpuTraits& gpu, int batch) {
  constexpr int kSamples = OutputLayer<T>::kMostSamples;
  const auto most_slots = static_cast<int>(std::clamp<long long>(
      kLayeredSlotValues / layered_slot_values(plan.shape, kSamples), 1, kLayeredMostSlots));
  const int parts = ceil_div(batch, kSamples);
  const int rounds = ceil_div(parts, most_slots);
  plan.kind = gpu.architecture < kTensorArchitecture ? KernelKind::kCublas : KernelKind::kLayered;
  plan.blocks_per_model = ceil_div(parts, rounds);
  plan.divide(batch, rounds * plan.blocks_per_model, kWarpSize);
}

inline KernelPlan plan_kernel(const GpuTraits& gpu, const Shape& shape, Precision precision,
                              int batch, int models = 1) {
  return visit_precision(precision, [&]<class T>(T /*type*/) {
    KernelPlan plan{shape, precision};
    if (fits_narrow_kernel(gpu, shape, precision)) {
      plan_narrow<T>(plan, batch);
    } else if (fits_tensor_kernel<T>(gpu, shape)) {
      plan_tensor<T>(plan, gpu, batch, models);
    } else {
      plan_layered<T>(plan, gpu, batch);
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

}  // namespace approxgap::gpu
