// Training with every operation rounded.
#include <algorithm>

#include "kernels/cpu/cpu_backend.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/scalar_trainer.hpp"

namespace approxgap::testing {
namespace {

using RoundedTraining = BackendTest;
APPROXGAP_ON_EVERY_BACKEND(RoundedTraining);

Model model_in(NumberFormat format, const Shape& shape, Optimizer optimizer) {
  return random_model(shape,
                      {.optimizer = optimizer,
                       .steps = 4,
                       .batch = 150,
                       .learning_rate = 0.02,
                       .momentum = 0.5,
                       .beta1 = 0.5,
                       .beta2 = 0.75,
                       .eps = 0.05,
                       .weight_decay = 1e-3,
                       .format = format},
                      200);
}

TEST_P(RoundedTraining, TheGapToTheOracleFollowsTheFormatsLastBit) {
  for (int trial = 0; trial < 2 * kActivationCount; ++trial) {
    const Shape shape{
        1 + trial % 3, {7, 3 + trial}, static_cast<Activation>(trial % kActivationCount)};
    const int bits = 17 + 4 * trial;
    const Model model =
        model_in({bits, 11}, shape, trial % 2 == 0 ? Optimizer::kAdam : Optimizer::kSgd);
    const ModelState found = train(backend(), shape, Precision::kEmulated, {model})[0].state;
    const double gap =
        std::ldexp(relative_gap(found.parameters, scalar_train(shape, model).parameters), bits);
    EXPECT_LE(gap, 16) << shape.describe();
    EXPECT_TRUE(gap > 0.05 || bits == 53) << shape.describe() << gap;
    for (const double value : found.parameters)
      ASSERT_EQ(value, round_to_format(value, {bits, 11}));
  }
}

TEST_P(RoundedTraining, EveryDeviceGetsTheSameWeights) {
  const Shape shape{2, {6, 5}, Activation::kSigmoid};
  for (const NumberFormat format : {NumberFormat{11, 5}, {8, 8}, {33, 9}}) {
    for (const bool round_state : {false, true}) {
      Model model = model_in(format, shape, Optimizer::kAdam);
      model.settings.round_state = round_state;
      const ModelState found =
          train(backend(), shape, Precision::kEmulated, {model, model}, 3)[1].state;
      const ModelState expected =
          train(*make_cpu_backend(), shape, Precision::kEmulated, {model})[0].state;
      EXPECT_EQ(found.parameters, expected.parameters);
      EXPECT_EQ(found.second_moments, expected.second_moments);
      EXPECT_EQ(round_state, std::ranges::all_of(found.second_moments, [&](double v) {
                  return v == round_to_format(v, format);
                }));
    }
  }
}

// With a residual of 1/2, the output weight's gradient is the unit's output.
TEST_P(RoundedTraining, TheTwoFormsOfTheSigmoidVanishWhereTheirFormulasDo) {
  const auto output = [&](Activation activation, double z) {
    const std::vector<double> zeros(4);
    const Model model{{.optimizer = Optimizer::kSgd, .steps = 1, .format = {8, 8}},
                      std::make_shared<Dataset>(1, std::array{0.0, -0.5}),
                      {{0, z, 0, 0}, zeros, zeros, {}}};
    return train(backend(), {1, {1}, activation}, Precision::kEmulated, {model})[0]
        .state.first_moments[2];
  };
  // (p + 2) ln 2 is 6.93; the logistic form goes on until e^-z overflows.
  EXPECT_EQ(output(Activation::kSigmoidByTanh, -6.875), 0x1p-9);
  EXPECT_EQ(output(Activation::kSigmoidByTanh, -7), 0);
  EXPECT_NEAR(output(Activation::kSigmoid, -80) / std::exp(-80), 1, 0x1p-7);
  EXPECT_EQ(output(Activation::kSigmoid, -89), 0);
}

}  // namespace
}  // namespace approxgap::testing
