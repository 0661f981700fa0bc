#include "host/cli/points_file.hpp"

#include <gmock/gmock.h>

#include "host/common/bad_input.hpp"

namespace approxgap::cli {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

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
    const std::vector<burgers::SpaceTime> points = parse_points(text, "p");
    ASSERT_EQ(points.size(), 2);
    EXPECT_EQ((std::array{points[0].x, points[0].t, points[1].x, points[1].t}),
              (std::array{-0.5, 0.25, 1.0, 0.0}));
  }
}

TEST(PointsFile, NamesTheLineAndTheCauseOfWhatItCannotRead) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "p:1: found no header"},
      {"x,t\n", "no points"},
      {"x,t\n0,1\n\n0.5,abc\n", "p:4: t must be a finite number, not \"abc\""},
      {"x,t\nabc,1\n0,1\n", "p:2: x must be a finite number"},
      {"x,t\n0,nan\n", "p:2: t must be a finite"},
      {"x,t\n0,1\n#DIV/0!,0.5\n", "p:3: x must be a finite number"},
      {"x,t\n0,1\n#N/A,#N/A\n", "p:3: x must be a finite number"},
      {"x,t\n0,-1\n", "p:2: t must be from 0"},
      {"x,t\n0.5\n", "p:2: t is missing"},
      {"x,t\n0,5,0,25\n", "p:2: 4 cells where 2"},
      {"x;t\n0.5;1,234\n", "ambiguous"},
      {"when,where\n0.5,0.25\n", "p:1: cannot tell which columns"},
      {"x,t,x\n0,1,2\n", "more than one column"},
      {"x,t\n0,1\n\"0,1\n0,2\n", "p:3: a quote never closes"},
      {std::string("x\0,\0t\0", 6), "UTF-8"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { parse_points(each.first, "p"); },
                ThrowsMessage<BadInput>(HasSubstr(each.second)))
        << each.first;
  }
}

}  // namespace
}  // namespace approxgap::cli
