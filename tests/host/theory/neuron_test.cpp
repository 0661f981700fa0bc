// The expected values were found independently, in extended precision.
#include "host/theory/neuron.hpp"

#include <gtest/gtest.h>

#include "host/paper/claim.hpp"
#include "host/study/precision.hpp"
#include "host/theory/neuron_stall.hpp"
#include "tests/support/test_files.hpp"

namespace approxgap::testing {
namespace {

using namespace theory;

std::vector<CsvRow> table(const std::string& name) {
  std::vector<CsvRow> rows = parse_csv(contents_of(project_file("data/reference/" + name)));
  EXPECT_GT(rows.size(), 5);
  return rows;
}

NumberFormat format_of(const std::string& name) { return arithmetic_named(name).format; }

TEST(Neuron, TheClosedFormMatchesTheIntegral) {
  for (const CsvRow& row : table("sigmoid_step_l2.csv"))
    EXPECT_NEAR(neuron_error(number(row, "w")) / number(row, "l2"), 1, 1e-13);
  EXPECT_NEAR(shifted_neuron_error(1e3, 0), neuron_error(1e3), 1e-16);
  EXPECT_NEAR(shifted_neuron_error(2.776, -0.5), 0.54799, 1e-5);
}

TEST(Neuron, WeightDecayHasTheKnownMinimisers) {
  for (const CsvRow& row : table("regularised_neuron.csv")) {
    const int power = row.at("loss") == "J" ? 1 : 2;
    const double decay = number(row, "eps");
    const double weight = regularised_weight(power, decay);
    EXPECT_NEAR(weight / number(row, "w"), 1, 1e-8);
    EXPECT_NEAR(neuron_error(weight) / number(row, "l2"), 1, 1e-8);
    if (decay <= 1e-6) {
      EXPECT_NEAR(asymptotic_regularised_weight(power, decay) / weight, 1, 1e-8);
    }
  }
}

TEST(Neuron, StallsWhereTheTableAndItsFormulasSay) {
  for (const CsvRow& row : table("neuron_stall.csv")) {
    SCOPED_TRACE(row.at("model") + " " + row.at("format") + " " + row.at("K"));
    const auto underflow = static_cast<Underflow>(
        std::ranges::find(kUnderflowNames, row.at("model")) - kUnderflowNames.begin());
    const int cells = std::stoi(row.at("K"));
    const double weight = stall_weight({underflow, format_of(row.at("format"))}, cells);
    EXPECT_NEAR(weight / number(row, "w"), 1, 1e-7);
    EXPECT_NEAR(neuron_error(weight) / number(row, "l2"), 1, 1e-6);
    if (!row.at("predicted_w_dx").empty()) {
      EXPECT_NEAR(weight / cells / number(row, "predicted_w_dx"), 1, 0.02);
    }
  }
}

TEST(Neuron, TheStallsHaveTheKnownSlopes) {
  const double slopes[6][4] = {{0.500, 0.500, 0.500, 0.499}, {0.499, 0.500, 0.499, 0.499},
                               {0.015, 0.139, 0.457, 0.485}, {0.001, 0.007, 0.272, 0.462},
                               {0.494, 0.459, 0.495, 0.498}, {0.500, 0.461, 0.499, 0.500}};
  for (int k = 0; k < 24; ++k) {
    const NeuronArithmetic arithmetic{static_cast<Underflow>(k / 4),
                                      format_of(std::array{"bf16", "fp16", "fp32", "fp64"}[k % 4])};
    const Curve errors = curve_of("", even_ratios(0x1p-4, 0x1p-12, 5), [&](double dx) {
      return neuron_error(stall_weight(arithmetic, static_cast<int>(1 / dx)));
    });
    EXPECT_NEAR(paper::log_slope(errors).value, slopes[k / 4][k % 4], 0.005) << k;
  }
}

TEST(Neuron, TheEffectiveRegionEndsAtTheCutoff) {
  EXPECT_NEAR(100 * effective_half_width({Underflow::kCutoff, fp32_format()}, 100), 15.9424, 1e-3);
}

TEST(Neuron, GradientDescentFreezesFarEarlier) {
  const auto last_weight = [](NumberFormat format, int steps, int cells) {
    return descend(
               {.optimizer = Optimizer::kSgd, .steps = steps, .learning_rate = 1, .format = format},
               cells)
        .back();
  };
  EXPECT_NEAR(last_weight({}, 20000, 256), 22.62, 0.03);
  for (const auto& [name, weight] : {std::pair{"bf16", 4}, {"fp16", 8}}) {
    EXPECT_EQ(last_weight(format_of(name), 1500, 64), weight);
    for (const int cells : {16, 1024}) EXPECT_EQ(frozen_weight(format_of(name), cells), weight);
  }
  for (const auto& [cells, weight] : {std::pair{16, 64}, {64, 128}, {256, 156}, {1024, 159}})
    EXPECT_NEAR(frozen_weight(fp32_format(), cells), weight, 1);
}

TEST(Neuron, TheUsualAdamEndsAtTheSameWeightOnEveryGrid) {
  const TrainingSettings usual{.steps = 5000,
                               .learning_rate = 1e-3,
                               .beta1 = 0.9,
                               .beta2 = 0.999,
                               .eps = 1e-8,
                               .format = fp32_format()};
  for (const int cells : {16, 256}) EXPECT_NEAR(descend(usual, cells).back(), 4.455, 0.02);
}

TEST(Neuron, OnlyAnAdamThatForgetsQuicklyKeepsUpWithTheGrid) {
  TrainingSettings settings{
      .steps = 5000, .learning_rate = 2, .beta1 = 0.9, .beta2 = 0.999, .eps = 1e-8};
  EXPECT_NEAR(descend(settings, 16).back() / 16, 4.8, 0.1);
  settings.beta1 = 0.5;
  settings.beta2 = 0.9;
  EXPECT_NEAR(descend(settings, 16).back() / 16, 10.3, 0.1);
  settings.eps = 1e-300;
  EXPECT_NEAR(descend(settings, 16).back() / 16, 125, 5);
}

TEST(Neuron, WithABiasMorePrecisionGivesALargerError) {
  for (const auto& [name, constant] :
       {std::pair{"fp16", 0.4416}, {"fp32", 0.4710}, {"fp64", 0.4866}}) {
    for (const int cells : {16, 256})
      EXPECT_NEAR(stall_with_bias(format_of(name), cells).rms_error * std::sqrt(cells) / constant,
                  1, 0.005)
          << name;
  }
}

}  // namespace
}  // namespace approxgap::testing
