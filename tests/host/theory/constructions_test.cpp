// The expected values are closed forms, or were found by an independent quadrature.
#include <gtest/gtest.h>

#include <random>

#include "host/theory/box_networks.hpp"
#include "host/theory/cantor_fits.hpp"

namespace approxgap::testing {
namespace {

using namespace theory;
using enum Construction;

double cube_error(Construction construction, int dimensions, double gain, double tolerance) {
  const Box domain{dimensions, {-2, -2}, {2, 2}};
  return box_network_error(construction, domain, {{{dimensions, {-1, -1}, {1, 1}}}}, gain,
                           tolerance)
      .l2_error;
}

double unit_interval_error(Construction construction, double gain) {
  return box_network_error(construction, Box::interval(-1, 1), {{Box::interval(0, 1)}}, gain, 1e-9)
      .l2_error;
}

TEST(BoxNetworks, SigmoidNeedsTheCorrectedThresholdInTwoDimensions) {
  for (const auto& [gain, line, square, cross] :
       {std::array{10.0, 0.17963296, 0.42512984, 2.7839947},
        {40.0, 0.043993909, 0.11984819, 2.8265255},
        {160.0, 0.010987832, 0.031487868, 2.8283063}}) {
    EXPECT_NEAR(cube_error(kSigmoidAsPrinted, 1, gain, 1e-7) / line, 1, 1e-5);
    EXPECT_NEAR(cube_error(kSigmoidCorrected, 1, gain, 1e-7) / line, 1, 1e-5);
    EXPECT_NEAR(cube_error(kSigmoidCorrected, 2, gain, 1e-5) / square, 1, 1e-5);
    EXPECT_NEAR(cube_error(kSigmoidAsPrinted, 2, gain, 1e-5) / cross, 1, 1e-5);
  }
}

TEST(BoxNetworks, ReluAsPrintedDiverges) {
  for (const auto& [gain, error] : {std::pair{10, 13.488}, {100, 160.26}, {1000, 1629.9}})
    EXPECT_NEAR(unit_interval_error(kReluAsPrinted, gain) / error, 1, 5e-5);
  EXPECT_NEAR(unit_interval_error(kReluWholeRamps, 1000), 0.999, 5e-4);
}

TEST(BoxNetworks, ReluRepairsHaveTheirExactErrors) {
  for (const double n : {10, 100, 1000}) {
    const auto squared = [&](Construction construction, int dimensions) {
      return std::pow(cube_error(construction, dimensions, n, 1e-11), 2);
    };
    EXPECT_NEAR(squared(kReluSmallestRepair, 1) / (1 / n - 4 / (3 * n * n)), 1, 1e-10);
    EXPECT_NEAR(squared(kReluCorrected, 1) * 6 * n, 1, 1e-10);
    EXPECT_NEAR(squared(kReluCorrected, 2) * 1.5 * n, 1, 1e-10);
    EXPECT_NEAR(squared(kReluFewestUnits, 1) * 1.5 * n, 1, 1e-10);
  }
}

TEST(BoxNetworks, SharpOnesDrawRandomSumsOfBoxes) {
  std::mt19937 generator(5);
  std::uniform_real_distribution<double> uniform(0, 1);
  const auto random_point = [&] {
    return Point{uniform(generator), uniform(generator), uniform(generator)};
  };
  for (int trial = 0; trial < 12; ++trial) {
    const int dimensions = 1 + trial % 3;
    std::vector<RaisedBox> boxes(1 + trial / 3);
    for (RaisedBox& each : boxes) {
      each = {{dimensions, random_point(), random_point()}, uniform(generator) - 0.5};
      for (double& lower : each.box.lower) lower -= 1;
    }
    const BoxSum target({dimensions, {0, 0, 0}, {1, 1, 1}}, boxes);
    for (const Construction construction : {kSigmoidCorrected, kReluCorrected, kReluFewestUnits}) {
      const Network network = box_network(construction, boxes, 1e6);
      EXPECT_EQ(network.shape.hidden[0],
                (construction == kReluCorrected ? 4 : 2) * boxes.size() * dimensions);
      for (int k = 0; k < 20; ++k) {
        const Point point = random_point();
        EXPECT_NEAR(values_on(network, TensorGrid::at(point, dimensions))[0],
                    value_at(target, point), 1e-8);
      }
    }
  }
}

TEST(CantorFits, TheBestIntervalsMatchTheirFormulas) {
  const std::vector<double> of_height_one = best_interval_errors(32, false);
  const std::vector<double> of_any_height = best_interval_errors(32, true);
  EXPECT_NEAR(std::pow(of_height_one[1], 2), 3.0 / 8, 1e-12);
  for (int count = 2; count <= 32; ++count) {
    const double power = std::exp2(std::ilogb(count));
    EXPECT_NEAR(std::pow(of_height_one[count], 2),
                0.5 / power - (count - power) / (4 * power * power), 1e-12);
    if (count == power) {
      EXPECT_NEAR(std::pow(of_any_height[count], 2), 0.5 / (count + 1), 1e-12);
    }
  }
}

TEST(CantorFits, TheNetworkInBlocksReachesOneOverItsWidth) {
  for (int halvings = 2; halvings <= 5; ++halvings) {
    EXPECT_EQ(cantor_network(halvings).shape.hidden, std::vector(2, 1 << halvings));
    EXPECT_NEAR(cantor_network_error(halvings).l2_error, std::ldexp(1, -halvings), 1e-6);
  }
}

}  // namespace
}  // namespace approxgap::testing
