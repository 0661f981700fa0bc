#include "host/paper/claim.hpp"

#include <gmock/gmock.h>

#include "host/paper/experiment.hpp"
#include "host/report/javascript.hpp"

namespace approxgap::testing {
namespace {

using namespace paper;
using enum Relation;
using enum paper::Verdict;
using ::testing::HasSubstr;

Check near_half(Reading reading) { return {"it", reading, kNear, 0.5, 0.05}; }

TEST(Check, DecidesOnlyIfTheWholeUncertaintyDoes) {
  EXPECT_EQ(near_half({0.52, 0.02}).verdict(), kHolds);
  EXPECT_EQ(near_half({0.52, 0.04}).verdict(), kInconclusive);
  EXPECT_EQ(near_half({0.43, 0.04}).verdict(), kInconclusive);
  EXPECT_EQ(near_half({0.40, 0.04}).verdict(), kFails);
  EXPECT_EQ(near_half({0.60, 0.04}).verdict(), kFails);
  EXPECT_EQ((Check{"", {9, 1}, kAtLeast, 2}.verdict()), kHolds);
  EXPECT_EQ((Check{"", {9, 1}, kAtMost, 2}.verdict()), kFails);
}

TEST(Check, WhatIsNotANumberSettlesNothing) {
  for (const Relation relation : {kNear, kAtLeast, kAtMost}) {
    for (const Reading reading :
         {Reading{}, {1, std::nan("")}, {HUGE_VAL}, Reading{1} / Reading{1, 2}})
      EXPECT_EQ((Check{"", reading, relation, 1, 1}.verdict()), kInconclusive);
  }
}

TEST(Claim, CombinesPartsAndCases) {
  const Check yes = near_half({0.5});
  const Check no = near_half({0});
  const Check unsure = near_half({});
  for (const auto& [checks, of_parts, of_cases] :
       std::vector<std::tuple<std::vector<Check>, paper::Verdict, paper::Verdict>>{
           {{yes, yes}, kHolds, kHolds},
           {{no, no}, kFails, kFails},
           {{yes, no}, kFails, kConditional},
           {{yes, unsure}, kInconclusive, kInconclusive},
           {{unsure, no}, kFails, kInconclusive},
           {{unsure, yes, no}, kFails, kConditional}}) {
    EXPECT_EQ((Claim{"", "", "", checks}.verdict()), of_parts);
    EXPECT_EQ((Claim{"", "", "", checks, {}, Combine::kCases}.verdict()), of_cases);
    EXPECT_EQ((Claim{"", "", "", checks}.deciding_check().verdict()), of_parts);
  }
}

TEST(Claim, ABentCurveHasAnUncertainSlope) {
  const Reading slope = log_slope({"", {{1, 1}, {2, 2}, {4, 16}}});
  EXPECT_NEAR(slope.value, 2, 1e-14);
  EXPECT_NEAR(slope.uncertainty, 1, 1e-14);
  EXPECT_TRUE(std::isnan(log_slope({"", {{1, 1}}}).value));
}

TEST(Figure, KeepsTextAsTextAndSurvivesMissingData) {
  Figure figure{"f", "a <b> & c", {"x", true}, {"y", true}};
  const Figure empty = figure;
  figure.curves.push_back({"say \"1, 2\"", {{1, 0.1}, {2, HUGE_VAL}, {4, 0.3, 0.2, 0.5}}});
  EXPECT_THAT(as_csv(figure), HasSubstr("\n\"say \"\"1, 2\"\"\",4,0.3,0.2,0.5\n"));
  const std::vector<std::string> svgs = as_svg(std::array{figure, empty});
  EXPECT_THAT(svgs[0], HasSubstr(">a &lt;b&gt; &amp; c<"));
  EXPECT_THAT(svgs[0], ::testing::Not(HasSubstr("NaN")));
  EXPECT_THAT(svgs[1], HasSubstr("nothing to draw"));
}

TEST(JavaScript, RunsPromisesAndReportsErrors) {
  EXPECT_EQ(run_javascript("let a; Promise.resolve('√').then((text) => { a = text; });", "a"), "√");
  EXPECT_THAT([] { run_javascript("missing()", ""); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("missing")));
}

TEST(PaperStudies, QuickAndFullOnesHaveTheSameTargets) {
  const Experiments quick = load_experiments(true, {});
  const Experiments full = load_experiments(false, {});
  ASSERT_EQ(quick.size(), 7);
  ASSERT_EQ(full.size(), 7);
  for (const auto& [name, experiment] : full) {
    EXPECT_EQ(experiment.study().target, quick.at(name).study().target);
    EXPECT_THAT(experiment.study().notes, ::testing::IsEmpty());
  }
}

}  // namespace
}  // namespace approxgap::testing
