// Absurd input is refused before it costs anything.
#include "tests/host/cli/command_test.hpp"

namespace approxgap::testing {
namespace {

class Limits : public Command {
 protected:
  // The sanitizers reserve terabytes of addresses, so they get a limit on time alone.
  void expect_refusal(const std::string& arguments, const std::string& words) {
    const auto output = scratch.shell(
        "if (ulimit -v 1500000; \"$approxgap\" --version); then ulimit -v 1500000; fi; ulimit -t "
        "20; \"$approxgap\" " +
        arguments);
    EXPECT_EQ(output.status, 2) << words << "\n" << output.err.substr(0, 500);
    EXPECT_THAT(output.err, HasSubstr(words));
    EXPECT_FALSE(std::filesystem::exists(scratch / "o"));
  }
};

TEST_F(Limits, EachImpossibleValueNamesItsKey) {
  for (const std::string line : {"dx = 0",          "dx = 1e-13",          "dx = nan",
                                 "dx = []",         "seeds = 1e13",        "seeds = 10000000000000",
                                 "seeds = [-1]",    "seeds = []",          "width = -4",
                                 "width = []",      "depth = 1e9",         "layers = [[]]",
                                 "layers = [[-1]]", "learning_rate = nan", "learning_rate = inf",
                                 "steps = 0",       "batch = 0",           "offsets = 1e9",
                                 "stages = 1e9",    "precision = 'e99m99'"}) {
    write_step_study(line);
    expect_refusal("run s.toml --out o --threads 2",
                   "s.toml:5: '" + line.substr(0, line.find(' ')) + "'");
  }
}

TEST_F(Limits, HugeHeadersAndDeepNestingAreRefused) {
  scratch.write("s.toml", "[target]\nfile = 'data'");
  const std::string header =
      "{'descr': '<f8', 'fortran_order': False, 'shape': (1000000000000, 3), }";
  for (const std::string& text :
       {std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header,
        std::string("\x93NUMPY\x02\x00\xff\xff\xff\xff", 12),
        std::string(3'000'000, ',') + "x\n1\n", std::string(3'000'000, 'x') + ",u\n1,2\n"}) {
    scratch.write("data", text);
    expect_refusal("run s.toml --out o --threads 2", "'file'");
  }
  scratch.write("s.toml", "[target]\nname = " + std::string(100'000, '['));
  expect_refusal("run s.toml --out o --threads 2", "s.toml:2");
  scratch.write("deep.json", std::string(1'000'000, '[') + std::string(1'000'000, ']'));
  expect_refusal("compare deep.json deep.json", "deep.json");
  expect_refusal("predict deep.json --at deep.json --threads 2", "deep.json");
}

TEST_F(Limits, MarkupAndFormulasInNamesStayText) {
  const std::string name = "=cmd|<img src=x onerror=alert(1)><!--<script>";
  scratch.write(name + ".csv",
                "x,@SUM(A1)</script>\n0,1\n1,2\n2,0\n3,1\n4,5\n5,2\n6,1\n7,0\n8,1\n");
  scratch.write("s.toml",
                "[target]\nfile = '" + name +
                    ".csv'\nvalue = '@SUM(A1)</script>'\n[[sweep]]\nsteps = 5\nseeds = 1");
  run("--out o");
  const std::string page = contents_of(scratch / "o/report.html");
  EXPECT_THAT(page, HasSubstr("\\u003cimg src=x"));
  EXPECT_EQ(page.find("<img src=x"), std::string::npos);
  EXPECT_EQ(page.find("(A1)</script>"), std::string::npos);
  expect_status(0, "predict o --at '" + name + ".csv' --out u.csv");
  for (const char* file : {"o/runs.csv", "u.csv"})
    EXPECT_EQ(contents_of(scratch / file).find_first_of("=@<"), std::string::npos) << file;
}

}  // namespace
}  // namespace approxgap::testing
