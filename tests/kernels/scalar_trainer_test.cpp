#include "tests/support/scalar_trainer.hpp"

#include "tests/support/backends.hpp"

namespace approxgap::testing {
namespace {

TEST(ScalarTrainer, MatchesAStepWorkedByHand) {
  // f(x) = 3 relu(2 x + 1) - 1 is 8 at x = 1, where the target is 6.
  const Shape shape{1, {1}, Activation::kRelu};
  const auto [loss, gradient] = scalar_gradient(shape, {2, 1, 3, -1}, {{{1}, 6}});
  EXPECT_EQ(loss, 4);
  EXPECT_EQ(gradient, (std::vector<double>{12, 12, 12, 4}));
}

TEST(ScalarTrainer, GradientMatchesFiniteDifferences) {
  const std::vector<Sample> batch{
      {{0.3, -0.8, 0.1}, 0.5}, {{-0.6, 0.2, 0.9}, -1}, {{0.7, 0.7, -0.4}, 2}};
  for (const Activation activation : {Activation::kSigmoid, Activation::kRelu, Activation::kTanh}) {
    const Shape shape{3, {5, 3, 4}, activation};
    std::vector<double> parameters = random_model(shape, {.seed = 7}, 1).state.parameters;
    for (double& parameter : parameters) parameter += 0.01;  // off the kinks
    std::vector<double> differences;
    for (std::size_t p = 0; p < parameters.size(); ++p) {
      constexpr double kStep = 1e-6;
      const auto loss_with = [&](double change) {
        std::vector<double> moved = parameters;
        moved[p] += change;
        return scalar_gradient(shape, moved, batch).loss;
      };
      differences.push_back((loss_with(kStep) - loss_with(-kStep)) / (2 * kStep));
    }
    EXPECT_LE(relative_gap(scalar_gradient(shape, parameters, batch).gradient, differences), 1e-8);
  }
}

}  // namespace
}  // namespace approxgap::testing
