#include "kernels/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <vector>

namespace approxgap {
namespace {

TEST(ParallelFor, NestedLoopsVisitEachIndexOnce) {
  std::vector<int> visits(900);
  with_threads(4, [&] {
    parallel_for(
        30, [&](std::size_t i) { parallel_for(30, [&](std::size_t j) { ++visits[30 * i + j]; }); });
  });
  EXPECT_EQ(visits, std::vector(900, 1));
}

TEST(ParallelFor, AFailureIsRethrownAndNeverCutsAnInnerLoopShort) {
  std::atomic<int> cut_short = 0;
  const auto outer = [&](std::size_t index) {
    if (index == 5) throw std::range_error("planted");
    std::atomic<int> visited = 0;
    parallel_for(2000, [&](std::size_t /*inner*/) { ++visited; });
    if (visited != 2000) ++cut_short;
  };
  EXPECT_THROW(with_threads(4, [&] { parallel_for(100, outer); }), std::range_error);
  EXPECT_EQ(cut_short, 0);
}

}  // namespace
}  // namespace approxgap
