// A GPU kernel for a group of models, and how it is launched.
#pragma once

#include "kernels/cuda/layered_sizes.hpp"
#include "kernels/cuda/tensor_sizes.hpp"

namespace approxgap::gpu {

struct GpuTraits {
  int architecture;  // 90 for sm_90
  int multiprocessors;
  int shared_bytes;  // that one block may have
};

enum class KernelKind { kNarrow, kTensor, kLayered, kCublas };
constexpr const char* kKernelNames[] = {"fused", "tensor", "layered", "cublas"};

constexpr int kMostParts = 128;

struct KernelPlan {
  Shape shape;
  Precision precision;
  KernelKind kind = KernelKind::kLayered;

  // The batch goes in equal parts.
  int parts = 1;
  int samples_per_part = 0;
  int blocks_per_model = 1;  // or, in a layered step, slots

  // For a fused kernel.
  int threads = 0;
  bool stepwise = true;  // or else a launch takes many steps

  // For the tensor kernel.
  int team_warps = 0;
  bool resident = false;
  int shared_bytes = 0;
  int blocks_on_chip = 0;  // of a multiprocessor, which the compiler is to make room for

  // Equal for models that can train together.
  [[nodiscard]] int batch_layout() const { return parts * samples_per_part; }

  [[nodiscard]] int cluster_blocks() const { return stepwise ? 1 : blocks_per_model; }

  [[nodiscard]] bool is_layered() const {
    return kind == KernelKind::kLayered || kind == KernelKind::kCublas;
  }

  [[nodiscard]] bool updates_in_passing() const { return is_layered() && parts == 1; }

  [[nodiscard]] ParameterPlaces parameter_places() const {
    if (is_layered()) return layered_places(shape);
    return kind == KernelKind::kTensor ? tensor_places(shape)
                                       : ParameterPlaces{shape.parameter_count()};
  }

  void divide(int batch, int most_parts, int granule) {
    samples_per_part = round_up(ceil_div(batch, most_parts), granule);
    parts = most_parts;
  }
};

}  // namespace approxgap::gpu
