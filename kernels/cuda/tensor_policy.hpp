// How the tensor kernel spreads the parts of a batch. The limits are from timings on an H100.
#pragma once

#include <algorithm>

#include "kernels/cuda/kernel_plan.hpp"

namespace approxgap::gpu {

constexpr int kTensorArchitecture = 80;
constexpr int kClusterArchitecture = 90;
constexpr int kMostClusterBlocks = 8;
constexpr int kReservedSharedBytes = 1024;  // that CUDA keeps for each block
constexpr int kMostWarpsOfSeveralTeams = 2;
constexpr int kWarpsThatHideLatency = 8;

// A larger update is faster as a launch of its own, on the whole GPU. Large blocks also leave some
// multiprocessors out of every cluster: an H100 holds 30 clusters of four, not 33.
constexpr int kMostClusterValues = 8000;

// How many such blocks a multiprocessor holds.
template <class T>
int tensor_blocks_on_chip(const GpuTraits& gpu, const Shape& shape, bool resident, int teams = 1) {
  const int warps = tensor_warps<T>(shape.widest_layer());
  const long long bytes = tensor_shared_bytes<T>(shape, resident, teams);
  return std::min(
      static_cast<int>((gpu.shared_bytes + kReservedSharedBytes) / (bytes + kReservedSharedBytes)),
      kTensorWarpsOnChip<T> / (teams * warps));
}

template <class T>
bool fits_tensor_kernel(const GpuTraits& gpu, const Shape& shape) {
  return gpu.architecture >= kTensorArchitecture && tensor_blocks_on_chip<T>(gpu, shape, false) > 0;
}

// Gives the number of teams in a block.
template <class T>
int spread_parts(KernelPlan& plan, const GpuTraits& gpu, int models) {
  const Shape& shape = plan.shape;
  const int resident_blocks = tensor_blocks_on_chip<T>(gpu, shape, true);
  plan.resident = resident_blocks > 0;
  plan.stepwise = false;
  if (plan.team_warps <= kMostWarpsOfSeveralTeams && plan.parts <= kMostTeams &&
      tensor_blocks_on_chip<T>(gpu, shape, true, plan.parts) > 0)
    return plan.parts;

  // One team adds tile to tile, so it has the parts' order of summation only if each is one tile.
  const bool has_short_parts = plan.samples_per_part == kTensorTileSamples;
  if (has_short_parts && plan.resident && 2 * models > gpu.multiprocessors) {
    plan.resident = resident_blocks * plan.team_warps >= kWarpsThatHideLatency ||
                    resident_blocks == tensor_blocks_on_chip<T>(gpu, shape, false);
    return 1;
  }

  plan.blocks_per_model = plan.parts;
  const int most_blocks = gpu.architecture < kClusterArchitecture ? 1 : kMostClusterBlocks;
  plan.stepwise = plan.parts > most_blocks || tensor_parameter_values(shape) > kMostClusterValues;
  // A cluster's blocks meet in global memory, and a launch for one tile does not repay a copy.
  if (plan.stepwise ? has_short_parts : plan.parts > 1) plan.resident = false;
  return 1;
}

template <class T>
void plan_tensor(KernelPlan& plan, const GpuTraits& gpu, int batch, int models) {
  const Shape& shape = plan.shape;
  const int tiles = ceil_div(batch, kTensorTileSamples);
  plan.kind = KernelKind::kTensor;
  plan.divide(batch, tiles <= kMostClusterBlocks ? tiles : std::min(ceil_div(tiles, 4), kMostParts),
              kTensorTileSamples);
  plan.team_warps = tensor_warps<T>(shape.widest_layer());
  const int teams = spread_parts<T>(plan, gpu, models);
  plan.threads = teams * plan.team_warps * kWarpSize;
  plan.shared_bytes = static_cast<int>(tensor_shared_bytes<T>(shape, plan.resident, teams));

  // A block that has a multiprocessor to itself is faster with all the registers that it can use.
  const bool shares = 1LL * models * plan.blocks_per_model > gpu.multiprocessors;
  plan.blocks_on_chip = shares ? tensor_blocks_on_chip<T>(gpu, shape, plan.resident, teams) : 1;
}

}  // namespace approxgap::gpu
