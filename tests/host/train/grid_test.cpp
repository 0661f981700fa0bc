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
