#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "host/report/slope.hpp"

namespace approxgap::testing {
namespace {

using ::testing::ElementsAre;

constexpr double kInf = std::numeric_limits<double>::infinity();

Outcome fitted(long long offset, double error) { return {offset, error, 0}; }
Outcome stalled(long long offset, double error) { return {offset, error, error * error}; }
Outcome diverged(long long offset) { return {offset, kInf, kInf, true}; }

TEST(Attainable, IsTheRmsOfFittedRunsWithOffsetsWeightedEqually) {
  const Attainable result =
      attainable_error(std::array{fitted(0, 1), fitted(0, 1), fitted(0, 1), fitted(1, 3),
                                  fitted(1, 100), stalled(0, 2), diverged(1)},
                       2);
  EXPECT_DOUBLE_EQ(result.error(), std::sqrt(5));
  EXPECT_THAT(result.counts, ElementsAre(4, 1, 1, 1));
  EXPECT_EQ(result.median.value, 2);
  EXPECT_EQ(result.best, 1);
}

TEST(Attainable, FittingMeansUnderAQuarterOnTheNodes) {
  EXPECT_TRUE(attainable_error(std::array{Outcome{0, 1, 0.0156}}, 4).rms.has_value());
  EXPECT_FALSE(attainable_error(std::array{Outcome{0, 1, 0.0157}}, 4).rms.has_value());
}

TEST(Attainable, IsTheMedianOfAllRunsWhereTheGridIsNotTheLimit) {
  EXPECT_EQ(attainable_error(std::array{fitted(0, 1), stalled(0, 4), diverged(0)}, 1).error(), 4);
  EXPECT_EQ(attainable_error(std::array{fitted(0, 1), fitted(0, 2), stalled(1, 9)}, 1).error(), 2);
  EXPECT_EQ(attainable_error(std::array{stalled(0, 1), diverged(0), diverged(0)}, 1).error(), kInf);
}

std::optional<Slope> slope_of(const std::vector<std::vector<Outcome>>& grids) {
  std::vector<Attainable> attainables;
  attainables.reserve(grids.size());
  std::vector<SlopePoint> points;
  for (const std::vector<Outcome>& outcomes : grids) {
    const double dx = std::pow(0.25, points.size());
    points.push_back({dx, &attainables.emplace_back(attainable_error(outcomes, 1))});
  }
  return fit_slope(points);
}

TEST(Slope, NeverMixesEstimators) {
  const Slope slope =
      slope_of({{fitted(0, 1), fitted(0, 4), fitted(0, 5)}, {stalled(0, 2)}}).value();
  EXPECT_FALSE(slope.from_rms);
  EXPECT_DOUBLE_EQ(slope.value, 0.5);
}

TEST(Slope, HasNoIntervalFromOneGridHoweverManySeedsAgree) {
  const Slope slope = slope_of({std::vector(32, fitted(0, 1)), std::vector(32, fitted(0, 0.25)),
                                std::vector(32, fitted(0, 0.0625))})
                          .value();
  EXPECT_DOUBLE_EQ(slope.value, 1);
  EXPECT_FALSE(slope.half_width.has_value());
}

TEST(Slope, IsAbsentForOneDxOrAnInfiniteError) {
  EXPECT_FALSE(slope_of({{fitted(0, 1)}}).has_value());
  EXPECT_FALSE(slope_of({{fitted(0, 1)}, {diverged(0)}}).has_value());
}

// Errors of a hard step in a cell, with the jump at a random place for each offset.
TEST(Slope, TheIntervalCoversTheTruth) {
  std::mt19937 generator(6);
  std::uniform_real_distribution<double> uniform(0, 0.5);
  for (const auto outcome : {fitted, stalled}) {
    for (const int count : {2, 3, 6}) {
      int covered = 0;
      constexpr int kTrials = 400;
      for (int trial = 0; trial < kTrials; ++trial) {
        std::vector<std::vector<Outcome>> grids(count);
        for (int level = 0; level < count; ++level) {
          for (int offset = 0; offset < 8; ++offset) {
            grids[level].insert(
                grids[level].end(), 4,
                outcome(offset, std::sqrt(uniform(generator) * std::pow(0.25, level))));
          }
        }
        const Slope slope = slope_of(grids).value();
        covered += std::abs(slope.value - 0.5) <= slope.half_width.value() ? 1 : 0;
      }
      EXPECT_GE(covered, 0.94 * kTrials) << count;
    }
  }
}

}  // namespace
}  // namespace approxgap::testing
