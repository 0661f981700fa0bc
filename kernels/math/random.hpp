// Counter-based random numbers: a draw depends on its seed, purpose and index alone.
#pragma once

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

// Uniform on (0, 1), from 52 bits of Philox4x32-10 (Salmon and others, 2011). It is written out
// because conda-forge has no Random123, which the tests check it against.
APPROXGAP_INLINE double random_uniform(std::uint64_t seed, RandomPurpose purpose,
                                       std::uint64_t index) {
  using Word = std::uint32_t;
  Word words[] = {static_cast<Word>(index), static_cast<Word>(index >> 32),
                  static_cast<Word>(purpose), 0};
  APPROXGAP_UNROLL
  for (Word round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * words[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * words[2];
    words[0] =
        static_cast<Word>(second >> 32) ^ words[1] ^ (static_cast<Word>(seed) + round * 0x9E3779B9);
    words[1] = static_cast<Word>(second);
    words[2] = static_cast<Word>(first >> 32) ^ words[3] ^
               (static_cast<Word>(seed >> 32) + round * 0xBB67AE85);
    words[3] = static_cast<Word>(first);
  }
  const std::uint64_t integer = (std::uint64_t{words[0]} << 20) | (words[1] >> 12);
  return (static_cast<double>(static_cast<std::int64_t>(integer)) + 0.5) * 0x1p-52;
}

// Uniform on 0 to count - 1.
APPROXGAP_INLINE int random_below(int count, std::uint64_t seed, RandomPurpose purpose,
                                  std::uint64_t index) {
  return static_cast<int>(random_uniform(seed, purpose, index) * count);
}

}  // namespace approxgap
