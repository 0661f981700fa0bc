// Nothing is lost when a process is killed, or cannot write.
#include <fmt/format.h>

#include <random>

#include "host/common/files.hpp"
#include "host/common/stopwatch.hpp"
#include "tests/host/cli/command_test.hpp"

namespace approxgap::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRun = "\"$approxgap\" run s.toml --device cpu --checkpoint-every 0";

class Crash : public Command {
 protected:
  // Mini-batches, both optimisers with state, stages, and nodes that are added on the way.
  void SetUp() override {
    write_step_study(
        "dx = 0.02\nwidth = [3, 9]\nbatch = 16\nsteps = 1500\nseeds = 2\nbaselines = "
        "false\n[[sweep]]\n"
        "dx = 0.05\noptimizer = 'lm'\nadam_steps = 50\nsteps = 10\nstages = 2\nwidth = 3\n"
        "sampling = 'adaptive'\nseeds = 1");
    run("--out whole");
  }

  // The page has the curves, and the best network.
  void expect_the_same_bits(const std::string& folder) {
    EXPECT_EQ(runs(folder), runs("whole"));
    EXPECT_TRUE(contents_of(scratch / folder / "report.html") ==
                contents_of(scratch / "whole/report.html"));
    EXPECT_THAT(files_in(scratch / folder / "checkpoints", ".zip"), ::testing::IsEmpty());
  }

  void expect_it_to_resume(const std::string& folder) {
    run("--out " + folder);
    expect_the_same_bits(folder);
  }
};

TEST_F(Crash, AHundredKillsAtSeededMomentsLeaveTheSameBits) {
  const Stopwatch clock;
  ASSERT_EQ(scratch.shell(fmt::format("{} --out timed", kRun)).status, 0);
  const double duration = clock.seconds();
  std::mt19937 random(7);
  int kills = 0;
  int with_checkpoints = 0;
  int with_parts = 0;
  for (int attempt = 0; kills < 100; ++attempt) {
    ASSERT_LT(attempt, 2000) << "the kills keep coming too late";
    // Some processes are killed while they resume.
    for (const double span : {duration, duration / 2}) {
      const int status =
          scratch
              .shell(fmt::format("timeout -s KILL {:.4f} {} --out o",
                                 std::uniform_real_distribution(1e-3, span)(random), kRun))
              .status;
      ASSERT_THAT(status, ::testing::AnyOf(0, 137)) << contents_of(scratch / ".err");
      if (status == 0) break;
      ++kills;
      with_checkpoints += files_in(scratch / "o/checkpoints", ".zip").empty() ? 0 : 1;
      with_parts += files_in(scratch / "o/parts", ".zip").empty() ? 0 : 1;
    }
    expect_it_to_resume("o");
    ASSERT_FALSE(HasFailure()) << "after " << kills << " kills";
    fs::remove_all(scratch / "o");
  }
  EXPECT_GT(with_checkpoints, 0);
  EXPECT_GT(with_parts, 0);
}

TEST_F(Crash, TwoProcessesOnOneShardAgree) {
  const auto both = scratch.shell(fmt::format("{0} --out o & {0} --out o && wait $!", kRun));
  ASSERT_EQ(both.status, 0) << both.err;
  EXPECT_EQ(runs("o"), runs("whole"));
  expect_it_to_resume("o");
}

TEST_F(Crash, AFullDiskIsNamedAndWhatWasSavedIsKept) {
  const std::string on_small_disk =
      "mkdir -p disk && unshare -rm sh -c 'mount -t tmpfs -o size=$1 none disk && eval \"$2\"' sh ";
  if (scratch.shell(on_small_disk + "4k true").status != 0)
    GTEST_SKIP() << "cannot mount a small disk here";
  for (const int kibibytes : {4, 12, 24, 40, 64, 200}) {
    const auto output = scratch.shell(fmt::format(
        "export approxgap; {}{}k '{} --out disk/o; status=$?; cp -r disk/o o; exit $status'",
        on_small_disk, kibibytes, kRun));
    EXPECT_EQ(output.status, 1) << kibibytes;
    EXPECT_THAT(output.err, HasSubstr("No space left on device"));
    expect_it_to_resume("o");
    fs::remove_all(scratch / "o");
  }
}

TEST_F(Crash, ALimitOnFileSizeIsAFailureThatStatusShows) {
  const auto output = scratch.shell("ulimit -f 8; \"$approxgap\" run s.toml --device cpu --out o");
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(expect_status(0, "status o"),
              ::testing::ContainsRegex("0/1 failed .*File too large"));
  expect_it_to_resume("o");
}

TEST_F(Crash, AnUnwritableFolderFailsBeforeAnyWork) {
  // Root writes anywhere unless it gives that power up.
  const std::string as_user =
      geteuid() == 0 ? "setpriv --bounding-set -dac_override --inh-caps -dac_override " : "";
  const auto output = scratch.shell(fmt::format("mkdir -m 555 o && {}{} --out o", as_user, kRun));
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.err,
              ::testing::ContainsRegex("cannot write .*o/approxgap.json: Permission denied"));
  EXPECT_TRUE(fs::is_empty(scratch / "o"));
}

TEST_F(Crash, APartCutAnywhereIsComputedAgain) {
  for (const double share : {0.0, 0.01, 0.6, 0.999}) {
    fs::copy(scratch / "whole", scratch / "o", fs::copy_options::recursive);
    const fs::path part = files_in(scratch / "o/parts", ".zip").at(0);
    fs::resize_file(part,
                    static_cast<std::uintmax_t>(share * static_cast<double>(fs::file_size(part))));
    EXPECT_THAT(expect_status(0, "status o"), HasSubstr(part.filename().string() + " is damaged"));
    expect_it_to_resume("o");
    fs::remove_all(scratch / "o");
  }
}

TEST_F(Crash, OnlyOldTemporaryFilesAreClearedAway) {
  scratch.write("whole/parts/.unfinished-new", "another shard is writing this");
  scratch.write("whole/parts/.unfinished-old", "a killed one left this");
  ASSERT_EQ(scratch.shell("touch -d '2 hours ago' whole/parts/.unfinished-old").status, 0);
  run("--out whole");
  EXPECT_TRUE(fs::exists(scratch / "whole/parts/.unfinished-new"));
  EXPECT_FALSE(fs::exists(scratch / "whole/parts/.unfinished-old"));
}

}  // namespace
}  // namespace approxgap::testing
