// Levenberg-Marquardt on every back end, against a dense step built from the scalar oracle.
#include <numeric>

#include "tests/support/backends.hpp"
#include "tests/support/scalar_trainer.hpp"

namespace approxgap::testing {
namespace {

using Lm = BackendTest;
APPROXGAP_ON_EVERY_BACKEND(Lm);

using Vector = std::vector<double>;

Model lm_model(const Shape& shape, int nodes, long long steps, unsigned long long seed = 0) {
  return random_model(
      shape, {.optimizer = Optimizer::kLm, .seed = seed, .steps = steps, .batch = nodes}, nodes);
}

Vector plus(Vector a, double factor, const Vector& b) {
  for (std::size_t k = 0; k < a.size(); ++k) a[k] += factor * b[k];
  return a;
}

// Gaussian elimination; the matrix is positive.
Vector solved(std::vector<Vector> rows, Vector right) {
  for (std::size_t pivot = 0; pivot < rows.size(); ++pivot) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (row == pivot) continue;
      const double factor = -rows[row][pivot] / rows[pivot][pivot];
      right[row] += factor * right[pivot];
      rows[row] = plus(std::move(rows[row]), factor, rows[pivot]);
    }
  }
  for (std::size_t k = 0; k < rows.size(); ++k) right[k] /= rows[k][k];
  return right;
}

// The second derivative along the velocity comes from finite differences.
Vector oracle_step(const Shape& shape, const Model& model, double damping) {
  const Vector& parameters = model.state.parameters;
  const std::size_t count = parameters.size();
  const double penalty = 0.5 * model.settings.weight_decay * model.data->size();
  std::vector<Vector> points(model.data->size());
  std::vector<Vector> jacobian;
  std::vector<Vector> matrix(count, Vector(count));
  Vector gradient = plus(Vector(count), penalty, parameters);
  for (int node = 0; node < model.data->size(); ++node) {
    for (int axis = 0; axis < shape.inputs; ++axis)
      points[node].push_back(model.data->column(axis)[node]);
    const double output = scalar_output(shape, parameters, points[node]);
    const Vector& row = jacobian.emplace_back(
        scalar_gradient(shape, parameters, {{points[node], output - 0.5}}).gradient);
    gradient = plus(gradient, output - model.data->values()[node], row);
    for (std::size_t p = 0; p < count; ++p) matrix[p] = plus(std::move(matrix[p]), row[p], row);
  }
  for (std::size_t p = 0; p < count; ++p) matrix[p][p] += damping + penalty;
  const Vector velocity = solved(matrix, gradient);
  const double h =
      1e-4 / std::sqrt(std::inner_product(velocity.begin(), velocity.end(), velocity.begin(), 0.0));
  Vector pull(count);
  for (std::size_t node = 0; node < points.size(); ++node) {
    const auto at = [&](double t) {
      return scalar_output(shape, plus(parameters, t, velocity), points[node]);
    };
    pull = plus(pull, (at(h) - 2 * at(0) + at(-h)) / (h * h), jacobian[node]);
  }
  return plus(plus(Vector(count), -1, velocity), -0.5, solved(matrix, pull));
}

void expect_oracle_step(Backend& backend, const Shape& shape, int nodes, double weight_decay) {
  Model model = lm_model(shape, nodes, 1);
  model.settings.weight_decay = weight_decay;
  const double damping = model.state.progress.damping = 5.0 * nodes;
  const ModelState found = train(backend, shape, Precision::kFp64, {model})[0].state;
  ASSERT_EQ(found.progress.damping, damping / 2) << shape.describe();
  EXPECT_LE(relative_gap(plus(found.parameters, -1, model.state.parameters),
                         oracle_step(shape, model, damping)),
            1e-7)
      << shape.describe();
}

TEST_P(Lm, AStepMatchesTheOracle) {
  for (int trial = 0; trial < kActivationCount; ++trial) {
    const Shape shape{1 + trial % 3, std::vector(1 + trial % 4, 2 + trial),
                      static_cast<Activation>(trial)};
    expect_oracle_step(backend(), shape, 5 + 77 * trial, 0.01 * (trial % 2));
  }
}

TEST_P(Lm, AStepOverManyBlocksOfNodesMatchesTheOracle) {
  expect_oracle_step(backend(), {2, {3, 2}, Activation::kTanh}, 17000, 0);
}

TEST_P(Lm, AStepOfManyParametersMatchesTheOracle) {
  expect_oracle_step(backend(), {2, {24, 24}, Activation::kTanh}, 40, 0);
}

TEST_P(Lm, FindsANetworkThatTheDataCameFromAndStops) {
  const Shape shape{1, {2}, Activation::kTanh};
  const Vector exact{2, 0.7, -3, 1, 0.8, 0.5, 0.1};
  Vector columns(60);
  for (int k = 0; k < 30; ++k)
    columns[30 + k] = scalar_output(shape, exact, {columns[k] = k / 15.0 - 1});
  for (const int bits : {53, 24}) {
    Model model = lm_model(shape, 30, 200);
    model.settings.format = {bits, bits == 53 ? 11 : 8};
    model.data = std::make_shared<Dataset>(1, columns);
    model.state.parameters = {1.5, 0.5, -2, 1, 1, 0.25, 0};
    const ModelState found = train(backend(), shape, Precision::kFp64, {model})[0].state;
    EXPECT_TRUE(found.progress.converged);
    EXPECT_LE(relative_gap(found.parameters, exact), std::ldexp(100, -bits));
  }
}

TEST_P(Lm, BitsDependOnNeitherNeighboursNorInterruptions) {
  const Shape shape{2, {5, 4}, Activation::kSigmoid};
  const Model model = lm_model(shape, 90, 6, 3);
  const ModelState alone = train(backend(), shape, Precision::kFp64, {model})[0].state;
  EXPECT_LT(alone.progress.loss_sums[curve_bin(5, 6)], alone.progress.loss_sums[0] / 2);
  Model paused = model;
  paused.settings.pause_at = 2;
  Model broken = lm_model(shape, 50, 4);
  broken.state.parameters.back() = HUGE_VAL;
  std::vector<Model> group = train(backend(), shape, Precision::kFp64, {broken, paused}, 1);
  EXPECT_TRUE(group[0].state.progress.diverged);
  EXPECT_EQ(group[1].state.progress.steps_taken, 2);
  group[1].settings = model.settings;
  EXPECT_TRUE(same_bits(train(backend(), shape, Precision::kFp64, {group[1]})[0].state, alone));
}

}  // namespace
}  // namespace approxgap::testing
