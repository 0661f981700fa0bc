#include "host/train/grid.hpp"

#include <gmock/gmock.h>

#include <random>

#include "host/numerics/lattice.hpp"
#include "host/train/initialise.hpp"

namespace approxgap::testing {
namespace {

using ::testing::ElementsAre;

std::vector<double> offsets_of(int seeds, int offsets) {
  std::vector<double> numerators(seeds);
  for (int seed = 0; seed < seeds; ++seed) numerators[seed] = grid_offset(seed, offsets) * offsets;
  return numerators;
}

TEST(Grid, OffsetsComeInBitReversedOrder) {
  EXPECT_THAT(offsets_of(10, 8), ElementsAre(0, 4, 2, 6, 1, 5, 3, 7, 0, 4));
  EXPECT_THAT(offsets_of(6, 5), ElementsAre(0, 4, 2, 1, 3, 0));
  EXPECT_THAT(offsets_of(2, 1), ElementsAre(0, 0));
}

TEST(Grid, NodesAreTheLatticeAndBothEnds) {
  EXPECT_THAT(lattice_nodes(-1, 1, 0.5, 0.25), ElementsAre(-1, -0.875, -0.375, 0.125, 0.625, 1));
  EXPECT_EQ(lattice_nodes(-1, 1, 0.1).size(), 21);
  EXPECT_EQ(lattice_nodes(-1, 1, 0.1)[13], 0.3);
}

TEST(Grid, ASubsampleIsAnEvenShareOfTheLattice) {
  const auto target =
      make_target({{"name", std::string("expression")}, {"expression", std::string("x + 3*y")}});
  const Dataset data =
      sample_target(*target, {.spacing = {1.0 / 64, 1.0 / 64}, .subsample = 0.1}, {});
  EXPECT_NEAR(data.size(), 0.1 * 129 * 129, 3);
  std::array<int, 4> in_quadrant{};
  for (int node = 0; node < data.size(); ++node) {
    const double x = data.column(0)[node];
    const double y = data.column(1)[node];
    ASSERT_EQ(std::fmod(64 * x, 1) + std::fmod(64 * y, 1), 0);
    ASSERT_EQ(data.values()[node], x + 3 * y);
    ++in_quadrant[(x > 0 ? 1 : 0) + (y > 0 ? 2 : 0)];
  }
  for (const int count : in_quadrant) EXPECT_NEAR(count, data.size() / 4.0, 12);
  EXPECT_EQ(sample_target(*target, {.spacing = {1, 1}, .subsample = 1e-9}, {}).size(), 1);
}

TEST(Grid, NoCellIsEmptyOrWiderThanDx) {
  std::mt19937 generator(4);
  std::uniform_real_distribution<double> uniform(0, 1);
  for (int trial = 0; trial < 200; ++trial) {
    const double dx = trial % 2 == 0 ? 0.01 + uniform(generator) : 2.0 / trial;
    const std::vector<double> nodes = lattice_nodes(-1, 1, dx, grid_offset(trial / 2, 8));
    for (std::size_t k = 1; k < nodes.size(); ++k) {
      ASSERT_GT(nodes[k] - nodes[k - 1], 1e-8 * dx);
      ASSERT_LE(nodes[k] - nodes[k - 1], dx * (1 + 1e-6));
    }
  }
}

TEST(Grid, TimeIsNotShifted) {
  const Domain domain{{2, {-1, 0}, {1, 1}}, true};
  const Grid grid{.spacing = {1, 0.5}, .offset = 0.5};
  EXPECT_THAT(grid.nodes(domain, 0), ElementsAre(-1, -0.5, 0.5, 1));
  EXPECT_THAT(grid.nodes(domain, 1), ElementsAre(0, 0.5, 1));
}

TEST(Grid, ShufflingKeepsEachNodeWithItsValue) {
  const auto step = make_target({{"name", std::string("step")}, {"jump", 0.3}});
  const Dataset data =
      sample_target(*step, {.spacing = {0.1}}, {.value_centre = 1, .value_scale = 0.5});
  std::vector<double> xs(data.columns<double>().begin(),
                         data.columns<double>().begin() + data.size());
  for (int node = 0; node < data.size(); ++node)
    EXPECT_EQ(data.values()[node], xs[node] >= 0.3 ? 0 : -2);
  EXPECT_FALSE(std::ranges::is_sorted(xs));
  std::ranges::sort(xs);
  EXPECT_EQ(xs, lattice_nodes(-1, 1, 0.1));
}

std::vector<double> sorted_column(const Dataset& data, int column) {
  std::vector<double> values(data.column(column).begin(), data.column(column).end());
  std::ranges::sort(values);
  return values;
}

TEST(Grid, EverySamplingHasTheLatticesNumberOfNodesAndTheTargetsValues) {
  const auto target =
      make_target({{"name", std::string("expression")}, {"expression", std::string("x + 3*t")}});
  for (const auto& [sampling, share] : {std::pair{Sampling::kStaggered, 1.0},
                                        {Sampling::kRandom, 1},
                                        {Sampling::kChebyshev, 1},
                                        {Sampling::kAdaptive, 0.5}}) {
    const Dataset data =
        sample_target(*target, {.spacing = {0.02, 0.02}, .offset = 0.25, .sampling = sampling}, {});
    EXPECT_NEAR(data.size() / (102.0 * 51), share, 0.03);
    for (int k = 0; k < data.size(); ++k) {
      ASSERT_NEAR(data.values()[k], data.column(0)[k] + 3 * data.column(1)[k], 1e-15);
      ASSERT_LE(std::max(std::abs(data.column(0)[k]), std::abs(2 * data.column(1)[k] - 1)), 1);
    }
    const std::vector<double> xs = sorted_column(data, 0);
    double widest = 0;
    for (std::size_t k = 1; k < xs.size(); ++k) widest = std::max(widest, xs[k] - xs[k - 1]);
    EXPECT_EQ(widest < 0.01, sampling != Sampling::kChebyshev);
  }
}

TEST(Grid, PlainChebyshevNodesAreTheExtremaOfAPolynomial) {
  const Dataset data = sample_target(*make_target({{"name", std::string("step")}}),
                                     {.spacing = {0.125}, .sampling = Sampling::kChebyshev}, {});
  const std::vector<double> xs = sorted_column(data, 0);
  ASSERT_EQ(xs.size(), 17);
  for (int k = 0; k < 17; ++k) EXPECT_NEAR(xs[k], -std::cos(k * M_PI / 16), 1e-15);
}

TEST(Initialisation, LevelSetsPutSteepUnitsAcrossAFront) {
  const auto target = make_target(
      {{"name", std::string("expression")}, {"expression", std::string("0.6*x + 0.8*y > 0.2")}});
  const Dataset data = sample_target(*target, {.spacing = {0.02, 0.02}}, {});
  const std::vector<double> parameters =
      initial_state({2, {8}, Activation::kTanh}, {.scheme = "level_sets", .data = &data})
          .parameters;
  for (int unit = 0; unit < 8; unit += 2) {
    const double* own = &parameters[3 * unit];
    const double steepness = std::hypot(own[0], own[1]);
    EXPECT_GT(steepness, 0.5 / 0.02);
    EXPECT_GT((0.6 * own[0] + 0.8 * own[1]) / steepness, 0.9);
  }
}

TEST(Initialisation, ClassicSchemesHaveTheirVariance) {
  const Shape shape{1, {100, 300}, Activation::kRelu};
  for (const auto& [scheme, variance] :
       {std::pair{"glorot", 2.0 / 400}, {"he", 2.0 / 100}, {"lecun", 1.0 / 100}}) {
    const std::vector<double> parameters =
        initial_state(shape, {.scheme = scheme, .scale = 3}).parameters;
    double squares = 0;
    for (const double value : std::span(parameters).subspan(200, 30300)) squares += value * value;
    EXPECT_NEAR(squares / 30000 / (9 * variance), 1, 0.03) << scheme;
  }
}

TEST(Initialisation, SpreadPutsOneTransitionInEachSliceOfTheDomain) {
  const std::vector<double> parameters =
      initial_state({1, {10}}, {.seed = 2, .inputs = Box::interval(0, 5000)}).parameters;
  std::vector<int> slices;
  for (std::size_t unit = 0; unit < 10; ++unit) {
    slices.push_back(
        static_cast<int>(std::floor(-parameters[2 * unit + 1] / parameters[2 * unit] / 500)));
  }
  EXPECT_THAT(slices, ::testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
}

}  // namespace
}  // namespace approxgap::testing
