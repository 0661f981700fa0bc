// Where tests find their data and the command, and where they may write.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "host/common/temporary_folder.hpp"

namespace approxgap::testing {

// In the source tree, or in the package that the tests run from.
std::filesystem::path project_file(const std::string& relative_path);

std::string contents_of(const std::filesystem::path& path);

// Comma-separated text with a header.
using CsvRow = std::map<std::string, std::string>;
std::vector<CsvRow> parse_csv(const std::string& text);
double number(const CsvRow& row, const std::string& column);

class ScratchFolder : public TemporaryFolder {
 public:
  void write(const std::string& name, const std::string& text) const;

  struct Output {
    int status;
    std::string out;
    std::string err;
  };

  // Runs a shell command in the folder, with $approxgap naming the program.
  [[nodiscard]] Output shell(const std::string& command) const;
  [[nodiscard]] Output approxgap(const std::string& arguments) const {
    return shell("\"$approxgap\" " + arguments);
  }
};

}  // namespace approxgap::testing
