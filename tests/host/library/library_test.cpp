#include <approxgap/approxgap.hpp>
#include <cmath>

#include "tests/host/cli/command_test.hpp"

namespace approxgap::testing {
namespace {

constexpr const char* kSweep =
    "[[sweep]]\ndx = [0.25, 0.125]\nwidth = 4\nsteps = 300\nseeds = 3\nnormalize = false";

Function step_at(double jump) {
  return {
      "mine", {{-1, jump, 1}}, [jump](const Point& point) { return point[0] >= jump ? 1.0 : 0.0; }};
}

class Library : public Command {
 protected:
  Results train(const Function& function, const std::string& sweeps = kSweep) {
    return approxgap::run(function, sweeps,
                          {.out = scratch / "mine", .device = "cpu", .quiet = true});
  }
};

TEST_F(Library, AFunctionGetsTheErrorsOfTheSameBuiltInTarget) {
  const Results results = train(step_at(0.3));
  scratch.write("s.toml", std::string("[target]\nname = 'step'\njump = 0.3\n") + kSweep);
  run("--out built-in");
  const nlohmann::json expected = json_in("built-in/summary.json")["minimum_attainable_error"];
  ASSERT_EQ(results.minimum_attainable_error.size(), 2);
  for (int k = 0; k < 2; ++k)
    EXPECT_NEAR(
        results.minimum_attainable_error[k].error / expected[k]["attainable_error"].get<double>(),
        1, 1e-6);

  double integral = 0;
  for (int k = 0; k < 20000; ++k) {
    const Point point{-1 + (k + 0.5) * 1e-4};
    integral += 1e-4 * std::pow(results.best_network(point) - step_at(0.3).value(point), 2);
  }
  EXPECT_NEAR(results.best_l2_error / std::sqrt(integral), 1, 1e-5);
}

TEST_F(Library, ItsFolderOpensWithoutTheProgram) {
  train({"plane", {{0, 1}, {2, 3}}, [](const Point& point) { return point[0] * point[1]; }});
  const std::vector<CsvRow> before = runs("mine");
  EXPECT_EQ(before.at(0).at("measured_on"), "domain");
  EXPECT_THAT(expect_status(0, "report mine"), HasSubstr("a C++ function of another program"));
  EXPECT_EQ(runs("mine"), before);
  expect_status(0, "export mine --run best --out n.json");
  EXPECT_EQ(json_in("n.json")["layers"][0]["weight"][0].size(), 2);
}

TEST_F(Library, AFunctionIsNeverAskedAboutASubnormal) {
  const Results results =
      train({"line", {{0, 2}}, [](const Point& point) {
               return std::fpclassify(point[0]) == FP_SUBNORMAL ? NAN : point[0];
             }});
  EXPECT_NEAR(results.best_network({1}), 1, 0.05);
}

TEST_F(Library, AChangedFunctionNeverMixesWithOldResults) {
  EXPECT_EQ(train(step_at(0.3)).summary, train(step_at(0.3)).summary);
  EXPECT_THAT([&] { train(step_at(0.3 + 1e-9)); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("another target")));
}

TEST_F(Library, MistakesAreNamedBeforeAnythingIsWritten) {
  const auto expect_refusal = [&](const Function& function, const char* sweeps, const char* words) {
    EXPECT_THAT([&] { train(function, sweeps); },
                ::testing::ThrowsMessage<std::runtime_error>(HasSubstr(words)));
  };
  expect_refusal(step_at(2), kSweep, "ascending");
  expect_refusal(step_at(NAN), kSweep, "ascending");
  expect_refusal({"none", {{0, 1}}, {}}, kSweep, "no value");
  expect_refusal({"root", {{-1, 1}}, [](const Point& point) { return std::sqrt(point[0]); }},
                 kSweep, "root is");
  expect_refusal(step_at(0), "[[sweep]]\nwidht = 3", "sweeps:2: 'widht'");
  expect_refusal(step_at(0), "[target]\nname = 'step'", "'target'");
  EXPECT_FALSE(std::filesystem::exists(scratch / "mine"));
}

}  // namespace
}  // namespace approxgap::testing
