#include "host/diagnose/diagnosis.hpp"

#include "tests/host/cli/command_test.hpp"

namespace approxgap::testing {
namespace {

using ::testing::ElementsAre;

std::vector<Change> limits_of(std::array<double, kChangeCount> factors) {
  const auto gain = [](double factor) { return Gain{factor, factor / 1.2, factor * 1.2}; };
  Evidence evidence;
  std::ranges::transform(factors, evidence.gains.begin(), gain);
  evidence.capacity_after_optimizer = gain(factors[kOptimizerAndCapacity] / factors[kOptimizer]);
  return find_limits(evidence);
}

TEST(Diagnosis, NamesCapacityOnlyAfterTheOptimizer) {
  EXPECT_THAT(limits_of({1, 1, 34, 7, 300}), ElementsAre(kOptimizer));
  EXPECT_THAT(limits_of({1, 1, 5, 7, 5}), ElementsAre(kOptimizer));
  EXPECT_THAT(limits_of({1, 1, 1.1, 7, 9}), ElementsAre(kCapacity));
  EXPECT_THAT(limits_of({1, 1, 1.1, 1.2, 50}), ElementsAre(kOptimizer, kCapacity));
}

TEST(Diagnosis, MayFindSeveralLimitsOrNone) {
  EXPECT_THAT(limits_of({2, 6, 1, 1, 1}), ElementsAre(kPrecision, kGrid));
  EXPECT_THAT(limits_of({2, 600, 1, 1, 1}), ElementsAre(kPrecision));
  EXPECT_THAT(limits_of({1.35, 0.9, 1.2, 1.3, 1.35}), ElementsAre());
}

TEST(Diagnosis, AGainNeedsTheSeedsToAgree) {
  const std::vector before{1.0, 2.0, 4.0, HUGE_VAL};
  EXPECT_TRUE(paired_gain(before, std::vector{0.5, 1.0, 2.0, 5.0}).is_real());
  EXPECT_NEAR(paired_gain(before, std::vector{0.5, 1.0, 2.0, 5.0}).factor, 2, 1e-12);
  EXPECT_FALSE(paired_gain(before, std::vector{1.0, 2.0, 4.0, 0.01}).is_real());
}

struct KnownLimit {
  const char* limit;
  const char* target;
  const char* sweep;
};

constexpr const char* kWave = "expression = 'sin(2*pi*x) * exp(x)'";
constexpr const char* kBump = "expression = '1 / (1 + 25*x^2)'";
constexpr const char* kSheet = "expression = 'sin(2*x) * y'";

class KnownLimits : public Command, public ::testing::WithParamInterface<KnownLimit> {};

INSTANTIATE_TEST_SUITE_P(
    Of, KnownLimits,
    ::testing::Values(
        KnownLimit{"grid", "name = 'step', jump = 0.3", "dx = 0.1, width = 4"},
        KnownLimit{"grid", kBump, "dx = 0.2, optimizer = 'lm', steps = 100"},
        KnownLimit{"grid", "name = 'burgers', nu = 0.01, time = 1", "dx = 0.125"},
        KnownLimit{"precision", kWave,
                   "dx = 0.02, optimizer = 'lm', precision = 'fp16', steps = 100"},
        KnownLimit{"precision", kBump,
                   "dx = 0.02, optimizer = 'lm', precision = 'e8m12', steps = 100"},
        KnownLimit{"precision", kSheet,
                   "dx = 0.25, width = 6, optimizer = 'lm', precision = 'bf16', steps = 40"},
        KnownLimit{"optimizer", kWave, "dx = 0.02, optimizer = 'lm', steps = 30"},
        KnownLimit{"optimizer", kBump, "dx = 0.02, optimizer = 'sgd', steps = 1000"},
        KnownLimit{"optimizer", kSheet, "dx = 0.2, width = 6, precision = 'fp64', steps = 300"},
        KnownLimit{"capacity", kWave, "dx = 0.02, width = 2, depth = 1, optimizer = 'lm'"},
        KnownLimit{"capacity", kBump, "dx = 0.02, width = 1, depth = 1"},
        KnownLimit{"capacity", kSheet,
                   "dx = 0.2, width = 2, depth = 1, optimizer = 'lm', steps = 100"}));

TEST_P(KnownLimits, AreFoundAndTheNextStudyDoesBetter) {
  const KnownLimit& known = GetParam();
  scratch.write("s.toml", std::string("target = {") + known.target +
                              "}\nsweep = {activation = 'tanh', seeds = 8, " + known.sweep + "}");
  const auto output = scratch.approxgap("diagnose s.toml --device cpu --out o --json");
  ASSERT_EQ(output.status, 0) << output.err;
  const nlohmann::json found = nlohmann::json::parse(output.out).at(0);
  EXPECT_EQ(found["limits"].at(0), known.limit) << found.dump(1);
  EXPECT_THAT(expect_status(0, "diagnose s.toml --device cpu --out o"),
              HasSubstr(found["verdict"].get<std::string>()));

  expect_status(0, "run o/next-study.toml --device cpu --out next");
  EXPECT_LT(1.5 * json_in("next/summary.json")["minimum_attainable_error"][0]["attainable_error"]
                      .get<double>(),
            found["attainable_error"].get<double>());
}

}  // namespace
}  // namespace approxgap::testing
