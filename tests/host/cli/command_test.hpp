// A fixture for tests that run the command as a user does.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/test_files.hpp"

namespace approxgap::testing {

using ::testing::HasSubstr;

class Command : public ::testing::Test {
 protected:
  void write_step_study(const std::string& sweep) const {
    scratch.write("s.toml", "[target]\nname = 'step'\njump = 0.3\n[[sweep]]\n" + sweep);
  }

  // Gives what the command printed on both streams.
  std::string expect_status(int status, const std::string& arguments) {
    const ScratchFolder::Output output = scratch.approxgap(arguments);
    EXPECT_EQ(output.status, status) << arguments << "\n" << output.err;
    return output.out + output.err;
  }

  std::string run(const std::string& arguments) {
    return expect_status(0, "run s.toml --device cpu " + arguments);
  }

  // Without the timings, which alone may differ between equal runs.
  [[nodiscard]] std::vector<CsvRow> runs(const std::string& folder) const {
    std::vector<CsvRow> rows = parse_csv(contents_of(scratch / folder / "runs.csv"));
    for (CsvRow& row : rows) row.erase("seconds");
    return rows;
  }

  [[nodiscard]] nlohmann::json json_in(const std::string& file) const {
    return nlohmann::json::parse(contents_of(scratch / file));
  }

  ScratchFolder scratch;
};

}  // namespace approxgap::testing
