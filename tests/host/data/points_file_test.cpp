#include <gmock/gmock.h>

#include "host/common/bad_input.hpp"
#include "host/data/data_file.hpp"
#include "tests/support/test_files.hpp"

namespace approxgap::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<std::vector<double>> points_in(const std::string& text) {
  const ScratchFolder scratch;
  scratch.write("p", text);
  return data::read_points(scratch / "p", {data::kX, data::kT}).coordinates;
}

TEST(PointsFile, ReadsFilesAsPeopleSaveThem) {
  for (const char* text : {
           "x,t\n-0.5,0.25\n1,0\n",
           "-0.5,0.25\n1,0",
           "\xEF\xBB\xBFX, T\r\n-0.5, .25\r\n\r\n,\r\n+1, 0\r\n",
           "x,t\r-0.5,0.25\r1,0\r",
           "u,t,x\n9,0.25,-5e-1\n,0,1\n",
           "x;t\n-0,5;0,25\n1;0\n",
           "-0,5\t0,25\n1\t0\n",
           "\"x\",\"t\",\"note\"\n\"-0,5\",\"0,25\",\"two\nlines\"\n1,0,\n",
           "Probes in x and t\n\nx (m),Time [s]\n-0.5,0.25\n# a comment\n1,0\n",
           "2027,1,1\nx,t\n-0.5,0.25\n1,0\n",
           "# t x\n2.5e-01  -5.0e-01\n  0   1\n",
           "# points for x and t\n-0.5 0.25\n1 0\n",
           "Probes\n-0.5,0.25\n#0.7,0.1\n1,0\n",
           "x (m) t (s)\n-0.5 0.25\n1 0\n",
           ",x,t\n0,-0.5,0.25\n1,1,0\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(points_in(text), (std::vector<std::vector<double>>{{-0.5, 1}, {0.25, 0}}));
  }
}

TEST(PointsFile, OneColumnMayHaveDecimalCommas) {
  const ScratchFolder scratch;
  scratch.write("p", "x\n0,5\n1,25\n");
  EXPECT_EQ(data::read_points(scratch / "p", 1).coordinates.at(0), (std::vector{0.5, 1.25}));
}

TEST(PointsFile, NamesTheLineAndTheCauseOfWhatItCannotRead) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "no rows of numbers"},
      {"x,t\n", "no rows of numbers"},
      {"x,t\n0,1\n\n0.5,abc\n", "p: line 4: t must be a finite number, not \"abc\""},
      {"x,t\nabc,1\n0,1\n", "p: line 2: x must be a finite number"},
      {"x,t\n0,nan\n", "p: line 2: t must be a finite"},
      {"x,t\n0,1\n#DIV/0!,0.5\n", "p: line 3: x must be a finite number"},
      {"x,t\n0,1\n#N/A,#N/A\n", "p: line 3: x must be a finite number"},
      {"x,t\n0.5\n", "p: line 2: t is missing"},
      {"x,t\n0,5,0,25\n", "p: line 2: 4 cells where 2"},
      {"x;t\n0.5;1,234\n", "ambiguous"},
      {"when,where\n0.5,0.25\n", "cannot tell which column or array is x"},
      {"x,t,x\n0,1,2\n", "cannot tell which column or array is x"},
      {"x,t\n0,1\n\"0,1\n0,2\n", "p: line 3: a quote never closes"},
      {std::string("x\0,\0t\0", 6), "UTF-8"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { points_in(each.first); }, ThrowsMessage<BadInput>(HasSubstr(each.second)))
        << each.first;
  }
}

}  // namespace
}  // namespace approxgap::testing
