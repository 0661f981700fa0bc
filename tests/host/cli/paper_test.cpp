#include <regex>

#include "host/paper/experiment.hpp"
#include "host/study/study_text.hpp"
#include "tests/host/cli/command_test.hpp"

namespace approxgap::testing {
namespace {

class Paper : public Command {
 protected:
  [[nodiscard]] std::map<std::string, nlohmann::json> claims() const {
    std::map<std::string, nlohmann::json> by_id;
    for (const nlohmann::json& claim : json_in("o/claims.json"))
      EXPECT_TRUE(by_id.emplace(claim.at("id"), claim).second) << claim;
    return by_id;
  }

  void expect_whole_page() const {
    const std::string page = contents_of(scratch / "o/report.html");
    const std::regex link(R"re(href="([^"#]+)")re");
    int links = 0;
    for (auto match = std::sregex_iterator(page.begin(), page.end(), link);
         match != std::sregex_iterator(); ++match, ++links) {
      const std::string text = contents_of(scratch / "o" / match->str(1));
      EXPECT_GT(text.size(), 40) << match->str(1);
      if (match->str(1).ends_with(".svg")) {
        EXPECT_THAT(page, HasSubstr(text.substr(0, text.size() - 1)));
      }
    }
    EXPECT_GT(links, 80);
    EXPECT_EQ(page.find("NaN"), std::string::npos);
  }
};

TEST_F(Paper, TheQuickRunAgreesWithTheIndependentCheck) {
  EXPECT_THAT(expect_status(0, "paper --quick --device cpu --out o"), HasSubstr("eq2-constant"));
  const auto found = claims();
  const std::map<std::string, std::vector<const char*>> expected{
      {"holds", {"sqrt-dx",           "sqrt-dx-neuron",    "eq2-rate",
                 "theorem-3.1",       "theorem-4.1",       "lemma-4.1",
                 "no-minimiser",      "weight-decay",      "effective-region",
                 "theorem-5.1",       "theorem-5.2",       "cell-count",
                 "one-hot-layer",     "first-layer-bound", "burgers-sgd",
                 "cantor-measure",    "cantor-rate",       "cantor-gap",
                 "ackley-level-sets", "closed-forms",      "gauss-newton-singular"}},
      {"fails",
       {"eq2-constant", "sqrt-dx-sgd", "theorem-3.1-relu-as-printed", "burgers-grid-floor",
        "burgers-discontinuous", "lemma-4.1-as-printed", "theorem-4.2-as-printed",
        "descent-reaches-cap", "cantor-rate-by-intervals", "cantor-sqrt-dx", "ackley-smooth"}},
      {"conditional",
       {"theorem-3.1-sigmoid-as-printed", "weight-cap", "inverse-sqrt-p", "first-layer-width",
        "burgers-sqrt-dx"}}};
  for (const auto& [verdict, ids] : expected) {
    for (const char* id : ids) EXPECT_EQ(found.at(id).at("verdict"), verdict) << found.at(id);
  }
  for (const auto& [id, value] : {std::pair{"eq2-constant", 0.38629436111989062},
                                  {"lemma-4.1", std::sqrt(2)},
                                  {"burgers-discontinuous", 463.4476936428e-6},
                                  {"ackley-smooth", 16 * std::sqrt(2)}})
    EXPECT_NEAR(found.at(id).at("measured").get<double>() / value, 1, 1e-4) << id;
  expect_whole_page();
  EXPECT_EQ(json_in("o/networks/cantor-width-32.json").at("layers").at(1).at("weight").size(), 32);
}

// Its verdicts follow the runs: two steps of SGD on coarse grids can show nothing of the best
// optimiser.
TEST_F(Paper, WithoutTheRunsThatAClaimNeedsItIsInconclusive) {
  std::filesystem::create_directory(scratch / "own");
  for (const auto& [name, experiment] : paper::load_experiments(true, {})) {
    scratch.write("own/" + name + ".toml", target_table(experiment.study().target) +
                                               "[[sweep]] # <b>\ndx = 0.25\noptimizer = "
                                               "'sgd'\nsteps = 2\nseeds = 1\nbaselines = false");
  }
  expect_status(0, "paper --device cpu --studies own --out o");
  const auto found = claims();
  for (const char* id :
       {"sqrt-dx", "sqrt-dx-sgd", "burgers-sgd", "cantor-gap", "depth-alone", "depth-for-width"})
    EXPECT_EQ(found.at(id).at("verdict"), "inconclusive") << id;
  EXPECT_EQ(found.at("burgers-grid-floor").at("verdict"), "fails");
  EXPECT_THAT(contents_of(scratch / "o/report.html"), HasSubstr("# &lt;b&gt;"));
}

TEST_F(Paper, RefusesBadInputBeforeAnyWork) {
  std::filesystem::create_directories(scratch / "o/step");
  for (const std::string file : {"o/step/runs.csv", "o/claims.json"}) {
    scratch.write(file, "precious");
    EXPECT_THAT(expect_status(2, "paper --quick --device cpu --out o"), HasSubstr(file));
    EXPECT_EQ(contents_of(scratch / file), "precious");
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "o/ackley"));

  EXPECT_THAT(expect_status(2, "paper --out p --studies o"), HasSubstr("no .toml file"));
  scratch.write("o/step.toml", "[target]\nname = 'ackley'");
  EXPECT_THAT(expect_status(2, "paper --out p --studies o"), HasSubstr("[target] must stay"));
  std::filesystem::rename(scratch / "o/step.toml", scratch / "o/steps.toml");
  EXPECT_THAT(expect_status(2, "paper --out p --studies o"), HasSubstr("the nearest is step.toml"));
  expect_status(0, "paper --device cpu --dry-run --out p");
  EXPECT_FALSE(std::filesystem::exists(scratch / "p"));
}

}  // namespace
}  // namespace approxgap::testing
