#include "host/dashboard/statistics.hpp"

#include <gmock/gmock.h>

#include <random>

namespace approxgap::dashboard {
namespace {

// The values are SciPy's ttest_ind(trim=0.2, equal_var=False) and binomtest, and statsmodels' Holm.
TEST(Statistics, AgreeWithSciPy) {
  const Shift shift = unpaired_shift({1.2, 0.7, 1.9, 1.1, 9.0, 1.4, 0.9, 1.3, 1.0, 1.6, -3},
                                     {2.0, 1.1, 2.9, 1.7, 2.2, 30, 1.5});
  EXPECT_NEAR(shift.value, 0.8457142857142859, 1e-14);
  EXPECT_NEAR(shift.degrees_of_freedom, 5.482727550194889, 1e-12);
  EXPECT_NEAR(shift.p_above(0), 0.03035602838384325, 1e-12);
  EXPECT_NEAR(shift.p_below(0), 1 - 0.03035602838384325, 1e-12);
  EXPECT_NEAR(shift.p_above(shift.value - shift.half_width()), 0.025, 1e-12);
  EXPECT_NEAR(sign_test(9, 2), 0.03271484375, 1e-15);
  EXPECT_THAT(
      holm_adjusted(std::array{0.01, 0.04, 0.03, 0.005, 0.6}),
      ::testing::Pointwise(::testing::DoubleNear(1e-15), std::array{0.04, 0.09, 0.09, 0.025, 0.6}));
}

TEST(Statistics, ThePairedTestKeepsItsLevelUnderHeavyTails) {
  std::mt19937 random(3);
  std::cauchy_distribution<double> noise;
  int alarms = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::vector<double> differences(20);
    for (double& value : differences) value = noise(random);
    if (!(paired_shift(differences).p_above(0) >= 0.05)) ++alarms;
  }
  EXPECT_LE(alarms, 200);
  EXPECT_GE(alarms, 100);
}

}  // namespace
}  // namespace approxgap::dashboard
