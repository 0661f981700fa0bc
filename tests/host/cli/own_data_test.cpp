// Users' own functions and files, through the commands.
#include <fmt/format.h>

#include <random>

#include "host/data/data_file.hpp"
#include "tests/host/cli/command_test.hpp"

namespace approxgap::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBasdevant = " --mu 1 --nu 0.003183098861837907 --initial '-sin(pi*x)' ";

class OwnData : public Command {
 protected:
  void write_line(const std::string& name, double slope = 1) const {
    std::string text = "x,u\n";
    for (int k = 0; k <= 32; ++k)
      text += fmt::format("{},{}\n", k / 8.0, k % 4 == 0 ? 0 : slope * k);
    scratch.write(name, text);
  }

  void write_file_study(const std::string& file, const std::string& sweep) const {
    scratch.write(
        "s.toml",
        fmt::format("[target]\nfile = '{}'\n[[sweep]]\nwidth = 4\nsteps = 50\n{}", file, sweep));
  }

  std::vector<CsvRow> printed(const std::string& arguments) {
    const ScratchFolder::Output output = scratch.approxgap(arguments);
    EXPECT_EQ(output.status, 0) << output.err;
    return parse_csv(output.out);
  }

  nlohmann::json audit(const std::string& arguments) {
    return nlohmann::json::parse(scratch.approxgap("audit --json " + arguments).out);
  }
};

// Every fourth node is zero, so a fit of those alone is perfect on them and wrong on all the rest.
TEST_F(OwnData, AFilesErrorIsOnTheNodesHeldOut) {
  write_line("d.csv");
  write_file_study("d.csv", "dx = 0.5\noffsets = 1\nseeds = 1\noptimizer = 'lm'");
  const std::string said = run("--out o");
  EXPECT_THAT(said, HasSubstr("a grid of 33 nodes: x from 0 to 4 in steps of 0.125"));
  EXPECT_THAT(said, HasSubstr("Minimum attainable held-out error"));
  const CsvRow row = runs("o").at(0);
  EXPECT_EQ(row.at("nodes"), "9");
  EXPECT_EQ(row.at("measured_on"), "held_out_nodes");
  double squares = 0;
  double zero_squares = 0;
  const std::vector<CsvRow> outputs = printed("predict o --at d.csv");
  for (int k = 0; k <= 32; ++k) {
    squares += k % 4 == 0 ? 0 : std::pow(number(outputs.at(k), "u") - k, 2);
    zero_squares += k % 4 == 0 ? 0 : k * k;
  }
  EXPECT_NEAR(number(row, "l2_error"), std::sqrt(4 * squares / 24), 1e-10);
  EXPECT_NEAR(number(row, "linear_error"), std::sqrt(4 * zero_squares / 24), 1e-8);
  EXPECT_LT(number(row, "grid_mse"), 1e-6);
}

TEST_F(OwnData, AHeldOutNodeCountsForTheSpaceAroundIt) {
  scratch.write("d.csv", "x,u\n0,0\n0.1,5\n0.2,0\n0.9,1\n2,0\n3.5,2\n4,0\n");
  write_file_study("d.csv", "dx = 2\noffsets = 1\nseeds = 1");
  run("--out o");
  // The linear fit to x = 0, 2 and 4 is zero. The others have the widths 0.1, 0.4, 0.9 and 1.
  EXPECT_NEAR(number(runs("o").at(0), "linear_error"),
              std::sqrt(4 * (0.1 * 25 + 0.9 * 1 + 1 * 4) / 2.4), 1e-8);
}

TEST_F(OwnData, ResultsFollowTheDataAndNotTheirFile) {
  write_line("d.csv");
  write_file_study("d.csv", "seeds = 2");
  run("--out o");
  const std::vector<CsvRow> first = runs("o");
  fs::rename(scratch / "d.csv", scratch / "moved.txt");
  EXPECT_THAT(expect_status(0, "report o"), HasSubstr("does not draw the best fit"));
  expect_status(0, "export o --run best --out n.json");
  write_file_study("moved.txt", "seeds = 2");
  EXPECT_THAT(run("--out o"), HasSubstr("6 of them already done"));
  EXPECT_EQ(runs("o"), first);

  write_line("moved.txt", 2);
  EXPECT_THAT(expect_status(2, "run s.toml --out o"), HasSubstr("another target"));
  EXPECT_THAT(expect_status(0, "report o"), HasSubstr("has changed"));
}

TEST_F(OwnData, AGridThatHoldsNothingOutIsRefused) {
  write_line("d.csv");
  for (const auto& [sweep, message] : {std::pair{"dx = 0.125", "try 0.25 or more"},
                                       {"dx = 0.01", "no nodes to measure on"},
                                       {"sampling = 'random'", "only be thinned"}}) {
    write_file_study("d.csv", sweep);
    EXPECT_THAT(expect_status(2, "run s.toml --out o"), HasSubstr(message));
  }
}

TEST_F(OwnData, ScatteredNodesEstimateTheTrueError) {
  std::mt19937 generator(6);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::string text = "x y u\n";
  for (int k = 0; k < 20000; ++k) {
    const std::array point{uniform(generator), uniform(generator)};
    text += fmt::format("{} {} {}\n", point[0], point[1], std::sin(2 * point[0]) * point[1]);
  }
  scratch.write("d.txt", text);
  write_file_study("d.txt", "dx = 0.125\nseeds = 1");
  run("--out o");
  std::string grid = "x,y\n";
  for (int k = 0; k < 10000; ++k)
    grid += fmt::format("{},{}\n", k % 100 / 50.0 - 0.99, (k - k % 100) / 5000.0 - 0.99);
  scratch.write("grid.csv", grid);
  double squares = 0;
  for (const CsvRow& row : printed("predict o --at grid.csv"))
    squares +=
        std::pow(number(row, "u") - std::sin(2 * number(row, "x")) * number(row, "y"), 2) * 4e-4;
  const CsvRow row = runs("o").at(0);
  EXPECT_NEAR(number(row, "nodes"), 17 * 17, 2);
  // Four standard errors.
  EXPECT_NEAR(number(row, "l2_error"), std::sqrt(squares), 2 * number(row, "l2_uncertainty"));
  EXPECT_LT(number(row, "l2_uncertainty"), 0.03 * number(row, "l2_error"));
}

TEST_F(OwnData, DiagnoseTakesAFileAndItsNextStudyRuns) {
  expect_status(0, "burgers --nu 0.05 --nx 65 --dt 0.25 --out u.h5");
  write_file_study("u.h5", "dx = 0.25\nseeds = 1");
  EXPECT_THAT(expect_status(0, "diagnose s.toml --device cpu --out o"),
              HasSubstr("What limits the held-out error"));
  expect_status(0, "run o/next-study.toml --dry-run --out next");
}

TEST_F(OwnData, ALongDomainAndTinyValuesTrainAsUnitOnesDo) {
  std::vector<double> errors;
  for (const char* target :
       {"expression = 'sin(3*x) * t'",
        "expression = '1e-9 * sin(3*(x/2048 - 1)) * t/800'\ndomain = [[0, 4096], [0, 800]]"}) {
    scratch.write("s.toml", fmt::format("[target]\n{}\n[[sweep]]\nsteps = 100\nseeds = "
                                        "1\nprecision = 'fp64'\nbaselines = false",
                                        target));
    const std::string folder = fmt::format("o{}", errors.size());
    run("--out " + folder);
    errors.push_back(number(runs(folder).at(0), "rel_l2_error"));
  }
  EXPECT_NEAR(errors[1] / errors[0], 1, 1e-4);
}

TEST_F(OwnData, PredictGivesTheSameFromAFolderAndFromBothExports) {
  scratch.write("s.toml",
                "[target]\nexpression = 'x*t'\n[[sweep]]\ndx = 0.5\nsteps = 20\nseeds = 1\nlayers "
                "= [[3, 2]]");
  run("--out o");
  scratch.write("p.csv", "t;x\n0,5;-1\n0;0,25\n");
  const std::vector<CsvRow> expected = printed("predict o --at p.csv");
  EXPECT_EQ(expected.at(0).at("x"), "-1");
  for (const std::string name : {"n.json", "n.npz"}) {
    expect_status(0, "export o --run best --out " + name);
    EXPECT_EQ(printed("predict " + name + " --at p.csv"), expected);
  }
  scratch.write(
      "by_hand.json",
      R"({"activation": "relu", "layers": [{"weight": [[2, 1]], "bias": [3]}, {"weight": [[4]], "bias": [1]}]})");
  EXPECT_EQ(number(printed("predict by_hand.json --at p.csv").at(0), "u"), 7);
  scratch.write(
      "bad.json",
      R"({"activation": "relu", "layers": [{"weight": [[2, 1]], "bias": [3]}, {"weight": [[4, 5]], "bias": [1]}]})");
  EXPECT_THAT(expect_status(2, "predict bad.json --at p.csv"), HasSubstr("a row of 1 weights"));
  scratch.write("far.csv", "x,t\n5,0\n");
  EXPECT_THAT(expect_status(0, "predict o --at far.csv"), HasSubstr("was trained from -1 to 1"));
}

TEST_F(OwnData, EveryFormatThatTheSolverWritesPassesItsAudit) {
  for (const std::string name : {"u.csv", "u.npz", "u.mat", "u.h5"}) {
    expect_status(0, "burgers --nu 0.02 --nx 21 --dt 0.25 --out " + name);
    const nlohmann::json found = audit(name + " --nu 0.02");
    EXPECT_EQ(found.at("nodes"), 105);
    EXPECT_LE(found.at("max_error").get<double>(), 1e-10);
  }
  const auto layout_of = [&](const char* file) {
    std::string layout;
    for (const data::Array& array : data::open_arrays(scratch / file))
      layout += array.name + data::describe(array.shape);
    return layout;
  };
  EXPECT_EQ(layout_of("u.npz"), "x(21, 1)t(5, 1)usol(21, 5)");
  EXPECT_EQ(layout_of("u.mat"), layout_of("u.npz"));
  EXPECT_EQ(layout_of("u.h5"), "t-coordinate(5)tensor(1, 5, 21)x-coordinate(21)");
}

TEST_F(OwnData, AuditFindsAPlantedErrorAndAWrongViscosity) {
  expect_status(0, std::string("burgers --dx 0.01 --dt 0.2 --out u.csv") + kBasdevant);
  std::string text = contents_of(scratch / "u.csv");
  text.replace(text.find("\n-0.5,0,1\n"), 10, "\n-0.5,0,1.25\n");
  scratch.write("spoilt.csv", text);
  const nlohmann::json found = audit("spoilt.csv --plot e.svg");
  EXPECT_NEAR(found.at("max_error").get<double>(), 0.25, 1e-10);
  EXPECT_EQ(found.at("max_error_at").at("x"), -0.5);
  EXPECT_TRUE(found.at("better_nu").is_null());
  EXPECT_THAT(contents_of(scratch / "e.svg"), HasSubstr("<svg"));
  EXPECT_THAT(expect_status(0, "audit u.csv --nu 0.01"), HasSubstr("the given one divided by pi"));
  EXPECT_THAT(expect_status(0, "audit u.csv --initial 'cos(pi*x)'"),
              HasSubstr("may solve another problem"));
}

TEST_F(OwnData, AuditStartsFromAFilesOwnFirstTime) {
  const std::string problem = " --mu 1 --nu 0.05 --x-min 0 --x-max 3 ";
  expect_status(
      0, "burgers --initial 'exp(sin(2*pi*x/3))' --nx 256 --cell-centres --dt 0.5 --out u.h5" +
             problem);
  EXPECT_THAT(expect_status(2, "audit u.h5"), HasSubstr("--initial-file"));
  EXPECT_THAT(expect_status(2, "audit u.h5 --initial-file u.h5"),
              HasSubstr("the period is ambiguous"));
  EXPECT_LE(audit("u.h5 --initial-file u.h5" + problem).at("max_error").get<double>(), 1e-10);
}

TEST_F(OwnData, DirichletEndsKeepTheirFirstValuesUnlessGiven) {
  scratch.write("p.csv", "x,t\n0,1\n2,1\n");
  const std::string problem = "burgers --at p.csv --initial 'x + 1' --nu 0.1 --x-min 0 --x-max 2 ";
  EXPECT_EQ(number(printed(problem + "--boundary Dirichlet").at(1), "u"), 3);
  EXPECT_EQ(number(printed(problem + "--left -4").at(0), "u"), -4);
}

// These are other people's files, so they are not in the project.
TEST_F(OwnData, PublishedReferencesHaveTheirKnownErrors) {
  const char* const folder = std::getenv("APPROXGAP_PUBLISHED_DATA");
  if (folder == nullptr)
    GTEST_SKIP()
        << "APPROXGAP_PUBLISHED_DATA names no folder with burgers_shock.mat and burgers1d.dat";
  EXPECT_NEAR(audit(fmt::format("'{}/burgers_shock.mat'", folder)).at("max_error").get<double>(),
              4.2e-11, 5e-13);
  EXPECT_NEAR(audit(fmt::format("'{}/burgers1d.dat'", folder)).at("rel_l2_error").get<double>(),
              1.33e-2, 5e-5);
}

}  // namespace
}  // namespace approxgap::testing
