#include "host/theory/perceptron.hpp"

#include <gtest/gtest.h>

namespace approxgap::testing {
namespace {

using namespace theory;

TEST(Perceptron, RandomPlanesMakeTheKnownNumberOfCells) {
  for (const auto& [dimensions, planes, cells] :
       {std::array{1, 5, 6}, {2, 3, 7}, {2, 8, 37}, {3, 7, 64}}) {
    EXPECT_EQ(most_cells(planes, dimensions), cells);
    for (int seed = 0; seed < 10; ++seed)
      EXPECT_EQ(count_cells(Draws(seed).vectors(planes, dimensions + 1)), cells);
  }
}

TEST(Perceptron, OneUnitFiresOnEachPattern) {
  Points patterns(64);
  for (int k = 0; k < 64 * 6; ++k) patterns[k / 6].push_back(k / 6 >> k % 6 & 1);
  const Points fired = through_layer(one_hot_layer(patterns), patterns);
  for (int k = 0; k < 64 * 64; ++k) ASSERT_EQ(fired[k / 64].at(k % 64), k / 64 == k % 64 ? 1 : 0);
}

TEST(Perceptron, ASplitIsCountedOnlyWhereEqualPointsPart) {
  EXPECT_EQ(count_splits({{0}, {0}, {1}, {2}}, {{5}, {5}, {6}, {6}}), 0);
  EXPECT_EQ(count_splits({{0}, {0}, {1}, {2}}, {{5}, {6}, {6}, {6}}), 1);
}

TEST(Perceptron, ALinearOutputCannotReachTheMeansOfExclusiveOr) {
  const Points corners{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {1, 1}};
  EXPECT_NEAR(class_mean_residual(corners, {0, 1, 1, -1, 1}), std::sqrt(0.4), 1e-15);
  EXPECT_NEAR(best_linear_residual({corners.begin(), corners.end() - 1}, {0, 1, 1, 0}), 0.5, 1e-15);
}

TEST(Perceptron, OneFirstLayerReluIsEnoughForAnyLabels) {
  for (int seed = 0; seed < 6; ++seed) {
    const int dimensions = 1 + seed % 3;
    Draws draws(seed);
    const Points points = draws.vectors(50, dimensions);
    const Vector labels = draws.vectors(1, 50)[0];
    const Network network = relu_interpolant(points, labels);
    EXPECT_EQ(network.shape.hidden, (std::vector{1, 50}));
    for (std::size_t k = 0; k < points.size(); ++k) {
      Point point{};
      std::ranges::copy(points[k], point.begin());
      EXPECT_NEAR(values_on(network, TensorGrid::at(point, dimensions))[0], labels[k], 1e-9);
    }
  }
}

}  // namespace
}  // namespace approxgap::testing
