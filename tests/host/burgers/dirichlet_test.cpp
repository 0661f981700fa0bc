#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "host/burgers/solver.hpp"
#include "host/common/bad_input.hpp"
#include "host/numerics/lattice.hpp"
#include "tests/support/test_files.hpp"

namespace approxgap::testing {
namespace {

using namespace burgers;
using std::numbers::pi;

std::vector<SpaceTime> random_points(const Problem& problem, double end_time) {
  std::mt19937 generator(2);
  std::uniform_real_distribution<double> uniform(0, 1);
  std::vector<SpaceTime> points;
  for (int k = 0; k < 300; ++k) {
    // A third lie close to each wall, and some very early.
    const double share = std::pow(uniform(generator), k % 3 == 0 ? 1 : 8);
    points.push_back({std::lerp(problem.x_min, problem.x_max, k % 3 == 1 ? share : 1 - share),
                      end_time * std::pow(uniform(generator), k % 5 == 0 ? 10 : 1)});
  }
  return points;
}

template <class Exact>
void expect_solution(const Problem& problem, double end_time, const Exact& exact) {
  const std::vector<SpaceTime> points = random_points(problem, end_time);
  const Solution solution = solve_at(InitialData(problem), points);
  for (std::size_t k = 0; k < points.size(); ++k)
    ASSERT_NEAR(solution.values[k], exact(points[k].x, points[k].t), 1e-10)
        << describe(problem) << " at " << points[k].x << ", " << points[k].t;
}

TEST(DirichletEnds, ZeroEndsGiveBasdevantsTable) {
  std::vector<SpaceTime> points;
  std::vector<double> values;
  for (const CsvRow& row :
       parse_csv(contents_of(project_file("data/reference/burgers_basdevant.csv")))) {
    // The solution is odd, so its right half has a wall in the middle of the shock.
    points.push_back({std::abs(number(row, "x")), number(row, "t")});
    values.push_back(number(row, "u") * (number(row, "x") < 0 ? -1 : 1));
  }
  for (const double x_min : {-1, 0}) {
    const Solution found = solve_at(
        InitialData({1, 0.01 / pi, "-sin(pi*x)", x_min, 1, 1e-10, std::array{0.0, 0.0}}), points);
    for (std::size_t k = 0; k < points.size(); ++k) ASSERT_NEAR(found.values[k], values[k], 1e-10);
  }
}

// phi is a sum of two modes that both meet phi_x = -k phi at 0 and at 1.
TEST(DirichletEnds, AFlowThroughBothWallsMatchesItsModes) {
  for (const auto& [mu, nu, held] :
       {std::array{1.0, 0.1, 0.5}, {-2.0, 0.05, 0.2}, {1.0, 1.0, -3.0}}) {
    const double k = mu * held / (2 * nu);
    const double a = 0.02;
    const std::string initial = fmt::format(
        "{0} + {1}*{2}*({3}^2 + pi^2)/pi*sin(pi*x) / (exp(-{3}*x) + {2}*(cos(pi*x) - "
        "{3}/pi*sin(pi*x)))",
        held, 2 * nu / mu, a, fmt::format("({})", k));
    expect_solution({mu, nu, initial, 0, 1, 1e-10, std::array{held, held}}, 0.05 / nu,
                    [=, mu = mu, nu = nu, held = held](double x, double t) {
                      const double decay = a * std::exp(-nu * (k * k + pi * pi) * t);
                      return held + 2 * nu / mu * decay * (k * k + pi * pi) / pi *
                                        std::sin(pi * x) /
                                        (std::exp(-k * x) +
                                         decay * (std::cos(pi * x) - k / pi * std::sin(pi * x)));
                    });
  }
}

TEST(DirichletEnds, AStandingShockAndABoundaryLayerStay) {
  for (const double place : {0.3, 0.999}) {
    const auto exact = [&](double x, double /*t*/) { return -std::tanh((x - place) / 2e-3); };
    expect_solution({1, 1e-3, fmt::format("-tanh((x - {}) / 2e-3)", place), -1, 1, 1e-10,
                     std::array{exact(-1, 0), exact(1, 0)}},
                    3, exact);
  }
}

TEST(DirichletEnds, WithoutAdvectionAHotWallFollowsItsImages) {
  expect_solution({0, 0.05, "0", 0, 2, 1e-10, std::array{1.0, 0.0}}, 10, [](double x, double t) {
    double sum = 0;
    for (int image = 0; image < 20; ++image)
      sum += std::erfc((4 * image + x) / std::sqrt(0.2 * t)) -
             std::erfc((4 * image + 4 - x) / std::sqrt(0.2 * t));
    return sum;
  });
}

// Until it nears the far wall, phi is 1 plus what the half-line's kernel makes of the inflow.
TEST(DirichletEnds, AWallDrivesAShockIntoStillFluid) {
  constexpr double kNu = 2e-3;
  expect_solution({1, kNu, "0", 0, 1, 1e-10, std::array{1.0, 0.0}}, 1, [](double x, double t) {
    const double width = 2 * std::sqrt(kNu * t);
    const double fed = std::exp((t / 2 - x) / (2 * kNu)) * std::erfc((x - t) / width);
    return fed / (std::erf(x / width) + fed);
  });
}

TEST(DirichletEnds, ThePapersProblemFillsWithItsEnds) {
  const InitialData data({.ends = std::array{-1.0, 1.0}});
  EXPECT_NEAR(solve_at(data, std::array{SpaceTime{0.5, 1}}).values[0], 1, 5e-7);
  EXPECT_THROW(solve_at(data, std::array{SpaceTime{1.5, 1}}), BadInput);
  EXPECT_THROW(solve_at(data, std::array{SpaceTime{0, 1e6}}), BadInput);
}

TEST(SampledInitial, SmoothNodesGiveTheFormulasSolutionHoweverTheyFillThePeriod) {
  const Problem formula{1, 0.02, "0.3 + sin(pi*x) * cos(pi*x/2)^2", -1, 1};
  const std::vector<SpaceTime> points = random_points(formula, 1);
  const std::vector<double> expected = solve_at(InitialData(formula), points).values;
  std::vector<double> without_end = lattice_nodes(-1, 1, 2.0 / 256);
  without_end.pop_back();
  for (const std::vector<double>& xs :
       {lattice_nodes(-1, 1, 2.0 / 255), without_end, Box::interval(-1, 1).cell_centres(0, 200)}) {
    std::vector<double> values(xs.size());
    std::ranges::transform(xs, values.begin(), [](double x) {
      return 0.3 + std::sin(pi * x) * std::pow(std::cos(pi * x / 2), 2);
    });
    Problem sampled = formula;
    sampled.sampled = std::make_shared<SampledInitial>(xs, values, -1, 1, true);
    const std::vector<double> found = solve_at(InitialData(sampled), points).values;
    for (std::size_t k = 0; k < points.size(); ++k) ASSERT_NEAR(found[k], expected[k], 1e-10);
  }
}

TEST(SampledInitial, AJumpDoesNotRing) {
  const std::vector<double> xs = lattice_nodes(0, 1, 1.0 / 40);
  std::vector<double> values(xs.size());
  std::fill(values.begin() + 20, values.end(), 1);
  const SampledInitial step(xs, values, 0, 1, false);
  for (const double x : lattice_nodes(0, 1, 1e-3))
    EXPECT_NEAR(step(x), std::clamp(40 * x - 19, 0.0, 1.0), 1e-12) << x;
  EXPECT_GT(step.doubt(), 0.01);
  EXPECT_THROW(SampledInitial(xs, values, 0, 2, true), BadInput);
}

}  // namespace
}  // namespace approxgap::testing
