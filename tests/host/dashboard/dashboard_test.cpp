#include <fmt/format.h>

#include "tests/host/cli/command_test.hpp"

namespace approxgap::testing {
namespace {

using nlohmann::json;
using ::testing::ContainsRegex;

// The fixture is a real result of version 1 of the suite.
class Dashboard : public Command {
 protected:
  void SetUp() override { scratch.write("base.json", base.dump()); }

  // Writes new.json, with each entry whose name starts so changed.
  template <class Change>
  void change(const std::string& name, const Change& alter) {
    json changed = base;
    for (json& entry : changed["benchmarks"]) {
      if (entry["name"].get<std::string>().starts_with(name)) alter(entry);
    }
    scratch.write("new.json", changed.dump());
  }

  void scale_times(const std::string& name, double factor) {
    change(name,
           [&](json& entry) { entry["real_time"] = factor * entry["real_time"].get<double>(); });
  }

  void scale_errors(int seeds, double factor) {
    change("error/step", [&](json& entry) {
      for (int seed = 0; seed < seeds; ++seed) {
        json& error = entry.at(fmt::format("error_of_seed_{}", seed));
        error = factor * error.get<double>();
      }
    });
  }

  std::string compare(int status, const std::string& options = "") {
    return expect_status(status, "compare base.json new.json " + options);
  }

  json base = json::parse(contents_of(project_file("tests/fixtures/suite1.json")));
};

TEST_F(Dashboard, OnlyASlowdownPastTheMinimumFailsTheGate) {
  scale_times("train/middle", 1.04);
  EXPECT_THAT(compare(0), HasSubstr("### No regression"));
  scale_times("train/middle", 1.15);
  EXPECT_THAT(compare(1),
              ContainsRegex("Regression in 1 of 12.*`train/middle`[^\n]*\\+15.0%[^\n]*worse"));
  compare(0, "--min-slowdown 20");
  EXPECT_THAT(expect_status(0, "compare new.json base.json"),
              ContainsRegex("`train/middle`[^\n]*better"));
}

TEST_F(Dashboard, ADoubledErrorOrManyDivergedSeedsFailItButOneBadSeedDoesNot) {
  scale_errors(32, 2);
  EXPECT_THAT(compare(1), ContainsRegex("`error/step`[^\n]*\\+100.0%[^\n]*worse"));
  scale_errors(1, 1000);
  compare(0);
  scale_errors(10, 1e200);
  EXPECT_THAT(compare(1), HasSubstr("10 seeds diverge anew"));
}

TEST_F(Dashboard, AFailedBenchmarkFailsTheGateAndItsTextStaysText) {
  change("solve", [](json& entry) {
    entry.update({{"error_occurred", true}, {"error_message", "a|b`\n</script>"}});
  });
  EXPECT_THAT(compare(1), HasSubstr("`failed: a\\|b  </script>` |\n"));
  expect_status(1, "convert new.json --to bencher");
  expect_status(0, "history .");
  EXPECT_THAT(contents_of(scratch / "history.html"), HasSubstr("a|b`\\n\\u003c/script>"));
}

TEST_F(Dashboard, ThrottlingIsFlagged) {
  change("train/wide", [](json& entry) { entry["label"] = "tiled (throttled)"; });
  EXPECT_THAT(compare(0), ContainsRegex("`train/wide` . `tiled` [^\n]*throttled in 0 and 20"));
}

TEST_F(Dashboard, WhatCannotBeComparedIsRefused) {
  for (const char* key : {"suite_version", "device", "processor", "threads"}) {
    json changed = base;
    changed["context"][key] = "other";
    scratch.write("new.json", changed.dump());
    EXPECT_THAT(compare(2), HasSubstr("different")) << key;
  }
  change("solve", [](json& entry) { entry["run_type"] = "aggregate"; });
  EXPECT_THAT(compare(2), HasSubstr("lack solve/burgers"));
  change("solve", [](json& entry) {
    if (entry.value("repetition_index", 0) > 1) entry["run_type"] = "aggregate";
  });
  EXPECT_THAT(compare(2), HasSubstr("2 repetitions"));
  for (const json& time : {json(nullptr), json(0), json(-1)}) {
    change("solve", [&](json& entry) { entry["real_time"] = time; });
    EXPECT_THAT(compare(2), HasSubstr("new.json is no result"));
  }
  expect_status(2, "compare base.json base.json --min-slowdown nan");
  expect_status(2, "compare --interleave base.json base.json");
}

// Stand-ins for two builds, whose machine slows down threefold meanwhile.
TEST_F(Dashboard, InterleavingSeesThroughDrift) {
  json one = base;
  one["benchmarks"] = {*std::ranges::find(base["benchmarks"], json("etdrk4"),
                                          [](const json& entry) { return entry["label"]; })};
  one["benchmarks"][0]["real_time"] = "TIME";
  scratch.write("one.json", one.dump());
  for (const int percent : {100, 115}) {
    scratch.write(fmt::format("build {}", percent),
                  fmt::format("#!/bin/sh\necho >>calls\nsed s/.TIME./$(({} * (20 + $(wc -l "
                              "<calls))))/ one.json >\"${{4#*=}}\"\n",
                              percent));
  }
  ASSERT_EQ(scratch.shell("chmod +x build*").status, 0);
  expect_status(0, "compare --interleave 'build 100' 'build 100'");
  EXPECT_THAT(expect_status(1, "compare --interleave 'build 100' 'build 115'"),
              ContainsRegex("\\+1[45]\\.[0-9]% "));
}

TEST_F(Dashboard, ResultsFoldersAreComparedSeedBySeed) {
  const std::string sweep = "dx = 0.01\nwidth = 4\nseeds = 16\nbaselines = false\n";
  for (const auto& [folder, keys] :
       {std::pair{"base", "steps = 2000"}, {"alike", "steps = 2001"}, {"poor", "steps = 20"}}) {
    write_step_study(sweep + keys);
    run(std::string("--out ") + folder);
  }
  expect_status(0, "compare base alike");
  EXPECT_THAT(expect_status(1, "compare base poor"),
              ContainsRegex("`width=4 depth=2 dx=0.01`[^\n]*worse"));
  run("--out half --shard 0/2");
  EXPECT_THAT(expect_status(2, "compare base half"), HasSubstr("lacks 8 runs"));
}

TEST_F(Dashboard, ExportsHaveTheirFormatsFieldsAndUnits) {
  std::vector<double> microseconds;
  for (const json& entry : base["benchmarks"]) {
    if (entry["name"] == "train/middle/iterations:1/manual_time")
      microseconds.push_back(entry["real_time"]);
  }
  std::ranges::sort(microseconds);
  const auto converted = [&](const std::string& format) {
    return json::parse(scratch.approxgap("convert base.json --to " + format).out);
  };
  const json bencher = converted("bencher");
  EXPECT_NEAR(bencher["train/middle"]["latency"]["value"],
              500 * (microseconds.at(9) + microseconds.at(10)), 1e-6);
  EXPECT_NEAR(bencher["error/step"]["l2-error"]["value"], 0.408 * std::sqrt(0.01), 0.004);
  for (const json& measures : bencher) {
    for (const json& measure : measures) {
      EXPECT_LE(measure.at("lower_value"), measure.at("value"));
      EXPECT_LE(measure.at("value"), measure.at("upper_value"));
    }
  }
  for (const char* format : {"github-smaller", "github-bigger"}) {
    EXPECT_EQ(converted(format).size(), 6);
    for (const json& entry : converted(format)) {
      EXPECT_GT(entry.at("value").get<double>(), 0);
      for (const char* key : {"name", "unit", "range", "extra"})
        EXPECT_TRUE(entry.at(key).is_string());
    }
  }
}

TEST_F(Dashboard, HistoryIsInTheOrderOfTheCommitsAndSparesOtherFiles) {
  base["context"].update({{"commit", "older"}, {"commit_time", "5"}, {"date", "2099"}});
  scratch.write("z.json", base.dump());
  scratch.write("notes.json", "{}");
  EXPECT_THAT(expect_status(0, "history ."),
              ContainsRegex("notes.json is no result.*from 2 results"));
  const std::string page = contents_of(scratch / "history.html");
  EXPECT_EQ(page.find("\"commit\":"), page.find("\"commit\":\"older"));
  expect_status(0, "history .");
  scratch.write("history.html", "precious");
  expect_status(2, "history .");
}

TEST_F(Dashboard, TheSuiteStillMeasuresWhatItsVersionDid) {
  const auto output = scratch.shell(
      "\"$approxgap-bench\" --device=cpu --benchmark_repetitions=1 --benchmark_out=now.json");
  ASSERT_EQ(output.status, 0) << output.err;
  const json now = json_in("now.json");
  EXPECT_EQ(now["context"]["suite_version"], base["context"]["suite_version"]);
  for (const char* key : {"commit", "dirty", "compiler", "device", "driver"})
    EXPECT_NE(now["context"].at(key), "");
  const auto names = [&](const std::string& file) {
    std::vector<std::string> found;
    const json exported = json::parse(scratch.approxgap("convert --to bencher " + file).out);
    for (const auto& item : exported.items()) found.push_back(item.key());
    return found;
  };
  EXPECT_EQ(names("now.json"), names("base.json"));
  for (const json& entry : now["benchmarks"]) EXPECT_NE(entry.at("label"), "");
}

}  // namespace
}  // namespace approxgap::testing
