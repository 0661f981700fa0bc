#include "kernels/math/random.hpp"

#include <Random123/philox.h>
#include <gtest/gtest.h>

#include <random>

namespace approxgap {
namespace {

TEST(Random, IsRandom123sPhilox) {
  std::mt19937 random(1);
  const auto word = [&] { return static_cast<std::uint32_t>(random()); };
  for (std::uint32_t trial = 0; trial < 1000; ++trial) {
    const philox4x32_ctr_t counter{{word(), word(), trial % 6, 0}};
    const philox4x32_key_t key{{word(), word()}};
    const philox4x32_ctr_t bits = philox4x32(counter, key);
    const auto joined = [](const std::uint32_t* words) {
      return words[0] + (std::uint64_t{words[1]} << 32);
    };
    EXPECT_EQ(
        random_uniform(joined(key.v), static_cast<RandomPurpose>(trial % 6), joined(counter.v)),
        bits.v[0] * 0x1p-32 + (bits.v[1] >> 12) * 0x1p-52 + 0x1p-53);
  }
}

}  // namespace
}  // namespace approxgap
