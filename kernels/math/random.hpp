// Counter-based random numbers: a draw depends on its seed, purpose and index alone.
#pragma once

#include <Random123/philox.h>

#include <cstdint>

#include "kernels/math/scalar.hpp"

namespace approxgap {

enum class RandomPurpose : std::uint32_t {
  kWeights,
  kBatches,
  kShuffle,
  kQuadrature,
  kNodes,
  kLevels
};

// Uniform on (0, 1), from 52 bits of Philox4x32-10.
APPROXGAP_INLINE double random_uniform(std::uint64_t seed, RandomPurpose purpose,
                                       std::uint64_t index) {
  const philox4x32_ctr_t counter = {{static_cast<std::uint32_t>(index),
                                     static_cast<std::uint32_t>(index >> 32),
                                     static_cast<std::uint32_t>(purpose), 0}};
  const philox4x32_key_t key = {
      {static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)}};
  const philox4x32_ctr_t bits = philox4x32_R(10, counter, key);
  const std::uint64_t integer = (std::uint64_t{bits.v[0]} << 20) | (bits.v[1] >> 12);
  return (static_cast<double>(static_cast<std::int64_t>(integer)) + 0.5) * 0x1p-52;
}

// Uniform on 0 to count - 1.
APPROXGAP_INLINE int random_below(int count, std::uint64_t seed, RandomPurpose purpose,
                                  std::uint64_t index) {
  return static_cast<int>(random_uniform(seed, purpose, index) * count);
}

}  // namespace approxgap
