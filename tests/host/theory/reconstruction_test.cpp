// The expected values are closed forms, or were found by independent programs.
#include "host/theory/reconstruction.hpp"

#include <gmock/gmock.h>

#include "host/numerics/lattice.hpp"
#include "host/theory/cantor_fits.hpp"
#include "host/theory/level_components.hpp"
#include "host/theory/polynomial_fits.hpp"

namespace approxgap::testing {
namespace {

using namespace theory;
using namespace std::string_literals;

std::unique_ptr<Target> formula(const std::string& text) {
  return make_target({{"name", "expression"s}, {"expression", text}});
}

TEST(Reconstruction, InterpolationOfBurgersGoesFromTheRootOfDxToSecondOrder) {
  const auto slice = make_target({{"name", "burgers"s}, {"time", 1.0}, {"tolerance", 1e-7}});
  slice->prepare();
  for (const auto& [cells, error] : {std::pair{8, 0.264},
                                     {16, 0.180},
                                     {32, 0.117},
                                     {64, 0.0690},
                                     {128, 0.0335},
                                     {256, 0.0121},
                                     {512, 3.47e-3},
                                     {1000, 9.47e-4},
                                     {2048, 2.28e-4}})
    EXPECT_NEAR(mean_interpolation_error(*slice, 1.0 / cells) / error, 1, 0.005) << cells;
}

TEST(Reconstruction, BilinearInterpolationOfParabolasHasItsClosedForm) {
  // In a cell the residual is s(h - s) + r(k - r), whose terms have the means h^2 / 6 and k^2 / 6.
  const double h2 = 0.25 * 0.25;
  const double k2 = 0.5 * 0.5;
  const auto found = linear_interpolation_error(
      *formula("x^2 + y^2 + x*y"), {lattice_nodes(-1, 1, 0.25), lattice_nodes(-1, 1, 0.5)});
  EXPECT_NEAR(found.value, 2 * std::sqrt((h2 * h2 + k2 * k2) / 30 + h2 * k2 / 18), 1e-12);
}

TEST(Reconstruction, TheCantorSetGivesTheFourthRootOfDx) {
  const auto set = cantor_stage(16);
  for (const auto& [cells, error] :
       {std::pair{256, 0.2421}, {1000, 0.2548}, {1024, 0.1740}, {4096, 0.1240}, {65536, 0.0624}})
    EXPECT_NEAR(nearest_node_error(*set, lattice_nodes(0, 1, 1.0 / cells)).value, error, 1.5e-4)
        << cells;
}

TEST(Reconstruction, CellAveragesOfAckley) {
  const auto ackley = make_target({{"name", "ackley"s}});
  for (const auto& [cells, error] : {std::pair{4, 2.4309962236},
                                     {8, 1.5510219213},
                                     {16, 1.2351033778},
                                     {32, 0.5817698125},
                                     {64, 0.2939279862}}) {
    const std::vector<double> edges = lattice_nodes(-1, 1, 2.0 / cells);
    EXPECT_NEAR(cell_average_error(*ackley, {edges, edges}).value, error, 1e-8);
  }
}

TEST(Reconstruction, TheBestThresholds) {
  const std::vector<double> line = best_threshold_errors(*formula("x"), 31);
  const std::vector<double> wave = best_threshold_errors(*formula("sin(4*pi*x)"), 31);
  for (const auto& [count, error] :
       {std::pair{1, 0.93770}, {3, 0.81647}, {7, 0.43524}, {15, 0.28867}, {31, 0.16321}}) {
    EXPECT_NEAR(line[count], std::sqrt(2.0 / 3) / (count + 1), 1e-10);
    EXPECT_NEAR(wave[count], error, 2e-5);
  }
}

TEST(LevelSets, AckleysHaveTheKnownComponents) {
  EXPECT_THAT(
      count_components(*make_target({{"name", "ackley"s}}),
                       std::vector<double>{2, 3, 4, 5.5, 6, 6.5, 7, 8, 9, 9.5, 10, 12, 13}, 1000),
      ::testing::ElementsAre(1, 5, 5, 13, 9, 1, 9, 17, 21, 25, 13, 5, 1));
}

TEST(PolynomialFits, EachIsExactOnAPolynomialAndTheProjectionIsBest) {
  const PolynomialFit projection = fit_polynomial(*formula("x^3"), ClosedForm::kProjection, 3);
  EXPECT_NEAR(projection.l2_error, std::sqrt(8.0 / 175), 1e-14);
  for (const ClosedForm form : {ClosedForm::kInterpolation, ClosedForm::kLeastSquares}) {
    EXPECT_LE(fit_polynomial(*formula("x^3"), form, 4).l2_error, 1e-14);
    EXPECT_GT(fit_polynomial(*formula("x^3"), form, 3).l2_error, projection.l2_error);
  }
  EXPECT_NEAR(descend_on_polynomial(*formula("x^3"), 3, 0.25, 60).back()[1],
              projection.coefficients[1], 1e-14);
}

TEST(PolynomialFits, TheGaussNewtonMatrixOfAFlatNeuronIsThatOfALine) {
  // Each row is (x, 1) / 4, at x = -1, 0 and 1.
  EXPECT_THAT(gauss_newton_eigenvalues(0, 1),
              ::testing::Pointwise(::testing::DoubleNear(1e-15), {3.0 / 16, 2.0 / 16}));
}

}  // namespace
}  // namespace approxgap::testing
