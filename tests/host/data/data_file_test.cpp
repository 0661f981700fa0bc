#include "host/data/data_file.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "host/common/bad_input.hpp"
#include "tests/support/test_files.hpp"

namespace approxgap::testing {
namespace {

using namespace data;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::filesystem::path fixture(const std::string& name) {
  return project_file("tests/fixtures/data/" + name);
}

// All files here hold u = x + 10 t on the same 5 x 3 nodes.
void expect_the_plane(const Samples& samples) {
  ASSERT_EQ(samples.dimensions(), 2);
  EXPECT_EQ(samples.axes[1].role, kT);
  EXPECT_EQ(samples.axes[0].coordinates, (std::vector{-1.0, -0.5, 0.0, 0.5, 1.0}));
  EXPECT_EQ(samples.axes[1].coordinates, (std::vector{0.0, 0.5, 1.0}));
  EXPECT_EQ(samples.values, (std::vector{-1.0, -0.5, 0.0, 0.5, 1.0, 4.0, 4.5, 5.0, 5.5, 6.0, 9.0,
                                         9.5, 10.0, 10.5, 11.0}));
}

Samples from_text(const std::string& text, const ReadingOptions& options = {}) {
  const ScratchFolder scratch;
  scratch.write("f", text);
  return read_samples(scratch / "f", options);
}

// The pattern takes x, t and u.
std::string long_rows(const std::string& pattern) {
  std::string text;
  for (int node = 14; node >= 0; --node) {
    const int column = node / 3;
    const double x = column / 2.0 - 1;
    const double t = node % 3 / 2.0;
    text += fmt::format(fmt::runtime(pattern), x, t, x + 10 * t);
  }
  return text;
}

// The pattern takes x, and u at each time.
std::string wide_rows(const std::string& pattern) {
  std::string text;
  for (const double x : {-1.0, -0.5, 0.0, 0.5, 1.0})
    text += fmt::format(fmt::runtime(pattern), x, x, x + 5, x + 10);
  return text;
}

std::string with_commas(std::string text) {
  std::ranges::replace(text, '.', ',');
  return text;
}

TEST(DataFile, ReadsTextAsItIsSaved) {
  const std::string plain = long_rows("{},{},{}\n");
  for (const std::string& text :
       {"x,t,u\n" + plain,
        plain,
        "x,t,u\n" + long_rows("{0},{1},{2}\n{0},{1},{2}\n"),
        "\xEF\xBB\xBFRun 7, x against t\r\n\r\nX,Time (s),Pressure\r\n" +
            long_rows("{},{},{}\r\n,,\r\n"),
        "x,t,T\n" + plain,
        "x,t,u\nm,s,m/s\n" + plain,
        "x;t;u\n" + with_commas(long_rows("{:.2f};{};{}\n")),
        with_commas(long_rows("{:.1f}\t{}\t{}\n")),
        with_commas(long_rows("{:.1f} {:.1f} {:.1f}\n")),
        "# t x u\n" + long_rows("{1:.18e} {0:.18e} {2:.18e}\n"),
        "# made in 2027 with dt 0.5\n" + long_rows("  {}   {}   {}\n"),
        ",u,note,t,x\n" + long_rows("7,{2},\"a, b\",{1},{0}\n"),
        "a,size,b,x,t,u\n" + long_rows("\"p, \"\"q\"\", r\" ,5\" pipe,\"\",{},\"{}\",{}\n"),
        "x t u\n" + long_rows("{}D0 {}D+00 {}d0\n"),
        "% Model: a.mph\n% Nodes: 5\n% X      u (1) @ t=0     u (1) @ t=0.5     u (1) @ t=1\n" +
            wide_rows("{}   {}   {}   {}\n"),
        "% Nodes,5\n% X,u (m/s) @ t=0,u (m/s) @ t=0.5,u (m/s) @ t=1\n" + wide_rows("{},{},{},{}\n"),
        "x,0,0.5,1\n" + wide_rows("{},{},{},{}\n"),
        with_commas("x\\t;0;0.5;1\n" + wide_rows("{};{};{};{}\n")),
        "x,t=0,u(t=0.5),u_t1.0\n" + wide_rows("{},{},{},{}\n"),
        std::string(
            "t -1 -0.5 0 0.5 1\n0 -1 -0.5 0 0.5 1\n0.5 4 4.5 5 5.5 6\n1 9 9.5 10 10.5 11\n")}) {
    SCOPED_TRACE(text);
    expect_the_plane(from_text(text));
  }
}

TEST(DataFile, OptionsSettleWhatNamesDoNot) {
  expect_the_plane(from_text("when,where,a,b\n" + long_rows("{1},{0},0,{2}\n"),
                             {{"where", "", "", "When", "b"}}));
  expect_the_plane(from_text(long_rows("{2} {1} {0}\n"), {{"3", "", "", "2"}}));
  expect_the_plane(
      from_text(",0,0.5,1\n" + wide_rows("{},{},{},{}\n"), {{"rows", "", "", "columns"}}));
  expect_the_plane(from_text(wide_rows("{} {} {} {}\n"), {{"1", "", "", "0:1"}}));
  const ReadingOptions ranges{{"-1:1", "", "", "0:1"}, "x,t"};
  expect_the_plane(from_text(wide_rows("{1} {2} {3}\n"), ranges));
  expect_the_plane(read_samples(fixture("matrix.npy"), ranges));
  EXPECT_EQ(read_samples(fixture("bad_square.npz"), {.axes = "x,t"}).values[3], 4);
  EXPECT_EQ(read_samples(fixture("bad_square.npz"), {.axes = "t,x"}).values[3], -0.5);
}

TEST(DataFile, TheLastOfTwoCoordinatesIsTheValueIfNothingElseIs) {
  const Samples samples = from_text("x,y\n1,5\n0,3\n");
  EXPECT_EQ(samples.dimensions(), 1);
  EXPECT_EQ(samples.values, (std::vector{3.0, 5.0}));
}

const std::vector<const char*> kPlainFixtures{"table.npy",      "table_fortran_big_endian.npy",
                                              "deepxde.npz",    "compressed.npz",
                                              "mesh.npz",       "pinn.mat",
                                              "compressed.mat", "v73.mat",
                                              "groups.h5"};

TEST(DataFile, ReadsWhatNumpyScipyAndH5pyWrite) {
  const std::string digest = from_text(long_rows("{},{},{}\n")).digest();
  for (const char* name : kPlainFixtures) {
    SCOPED_TRACE(name);
    expect_the_plane(read_samples(fixture(name)));
    EXPECT_EQ(read_samples(fixture(name)).digest(), digest);
  }
  for (const char* name : {"pdebench.hdf5", "huge.h5", "samples_fortran.npz"})
    expect_the_plane(read_samples(fixture(name), {.sample = 1}));
  EXPECT_NE(read_samples(fixture("pdebench.hdf5")).digest(), digest);
}

TEST(DataFile, AFileCutAnywhereIsRefused) {
  std::mt19937 generator(3);
  for (const char* name : kPlainFixtures) {
    const std::string whole = contents_of(fixture(name));
    for (int trial = 0; trial < 25; ++trial) {
      // The last variable of pinn.mat is text, which is not needed.
      const std::size_t length =
          generator() % (whole.size() - (name == std::string("pinn.mat") ? 80 : 0));
      EXPECT_THROW(from_text(whole.substr(0, length)), BadInput) << name << " " << length;
    }
  }
}

TEST(DataFile, NamesThePlaceAndTheCureOfWhatItRefuses) {
  const std::string plain = "x,t,u\n" + long_rows("{},{},{}\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {plain + "0.5,1,7\n", "line 5 and line 17 disagree at x = 0.5, t = 1: 10.5 and 7"},
      {plain + "2,1,\n", "line 17: u is missing"},
      {plain + "2,1,NaN\n", "line 17: u must be a finite number"},
      {plain.substr(0, plain.rfind("-1,0,")), "lacks 1 of its 15 nodes, first at x = -1, t = 0"},
      {"x,t,a,b\n0,0,1,2\n", "set 'value' to one of 'a' (1), 'b' (1)"},
      {"x,angle,u\n0,0,1\n0,1,2\n", "Not used: 'angle'"},
      {",0,0.5,1\n" + wide_rows("{},{},{},{}\n"), "set 'x' to one of 'rows'"},
      {"1 2 3 4 5 6\n1 2 3 4 5 6\n", "nothing names the coordinates"},
      {"x,t\n0,1\n", "no values"},
      {"x,0,n/a,1\n" + wide_rows("{},{},{},{}\n"), "line 1: the heading \"n/a\" must be"},
      {contents_of(fixture("bad_square.npz")), R"(set 'axes' to "x,t" or "t,x")"},
      {contents_of(fixture("bad_nan.npz")), "u[3, 1]: the value is nan, at x = 0.5, t = 0.5"},
      {contents_of(fixture("bad_complex.npz")), "'u' is complex"},
      {contents_of(fixture("samples_fortran.npz")), "set 'sample'"}};
  for (const auto& each : cases)
    EXPECT_THAT([&] { from_text(each.first); }, ThrowsMessage<BadInput>(HasSubstr(each.second)))
        << each.second;
  EXPECT_THAT([] { read_samples(fixture("pdebench.hdf5"), {.sample = 3}); },
              ThrowsMessage<BadInput>(HasSubstr("from 0 to 2")));
  EXPECT_EQ(from_text(plain.substr(0, plain.rfind("-1,0,")), {.scattered = true}).size(), 14);
}

TEST(DataFile, ReadsBackWhatItWrites) {
  const ScratchFolder scratch;
  const Samples plane = from_text(long_rows("{},{},{}\n"));
  const std::vector<OutputArray> arrays{{"x", {1, 5}, plane.axes[0].coordinates},
                                        {"t", {3, 1}, plane.axes[1].coordinates},
                                        {"u", {3, 5}, plane.values}};
  for (const auto write : {write_npz, write_mat, write_hdf5}) {
    write(scratch / "f", arrays);
    expect_the_plane(read_samples(scratch / "f"));
  }
}

}  // namespace
}  // namespace approxgap::testing
