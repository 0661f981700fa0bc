// Sums many values over a warp at one shuffle each, where a plain reduction takes five.
#pragma once

#include "kernels/cuda/device/population.hpp"

namespace approxgap::gpu {

// Every lane adds its values at positions 0 to kCount - 1, in order, and then calls `end_round`.
// Neighbouring positions merge like the digits of a binary counter, each merge leaving half the
// lanes with either position, so that lane l ends up owning positions l, l + 32, and so on.
// Positions must be constants after unrolling: then all of this lives in registers.
template <class T, int kCount>
class WarpSums {
 public:
  static constexpr int kSlots = ceil_div(kCount, kWarpSize);

  template <class Block>
  APPROXGAP_INLINE void add(Block& block, int position, T value) {
    bool carrying = true;
    APPROXGAP_UNROLL
    for (int level = 0; level < kLevels; ++level) {
      if (!carrying) continue;
      carrying = (position >> level & 1) != 0;
      if (carrying) {
        value = merge(block, level, pending_[level], value);
      } else {
        pending_[level] = value;
      }
    }
    if (carrying) totals_[position / kWarpSize] += value;
  }

  template <class Block>
  APPROXGAP_INLINE void end_round(Block& block) {
    constexpr int kPending = kCount % kWarpSize;
    T value = 0;
    APPROXGAP_UNROLL
    for (int level = 0; level < kLevels; ++level) {
      if ((kPending >> level & 1) != 0) {
        value = merge(block, level, pending_[level], value);
      } else if (kPending % (1 << level) != 0) {
        value = merge(block, level, value, T(0));
      }
    }
    if constexpr (kPending != 0) totals_[kSlots - 1] += value;
  }

  // `sums` has room for kSlots * kWarpSize values.
  APPROXGAP_INLINE void store(int lane, T* sums) const {
    APPROXGAP_UNROLL
    for (int slot = 0; slot < kSlots; ++slot) sums[slot * kWarpSize + lane] = totals_[slot];
  }

 private:
  static constexpr int kLevels = 5;

  template <class Block>
  APPROXGAP_INLINE static T merge(Block& block, int level, T earlier, T later) {
    const bool keeps_later = (block.rank() >> level & 1) != 0;
    const T received = block.shuffle_xor(keeps_later ? earlier : later, 1 << level);
    return (keeps_later ? later : earlier) + received;
  }

  T pending_[kLevels] = {};
  T totals_[kSlots] = {};
};

}  // namespace approxgap::gpu
