#include "tests/support/test_files.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "host/common/files.hpp"

namespace approxgap::testing {
namespace fs = std::filesystem;
namespace {

fs::path program_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

}  // namespace

fs::path project_file(const std::string& relative_path) {
  const fs::path packaged = program_folder() / "../share/approxgap";
  return (fs::exists(packaged) ? packaged : fs::path(APPROXGAP_SOURCE_DIR)) / relative_path;
}

std::string contents_of(const fs::path& path) { return read_file(path, std::size_t{1} << 30); }

std::vector<CsvRow> parse_csv(const std::string& text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) std::erase(line, '\r');
  const std::vector<std::string> names = split(lines.at(0), ',');
  std::vector<CsvRow> rows;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    const std::vector<std::string> cells = split(lines[line] + ',', ',');
    CsvRow& row = rows.emplace_back();
    for (std::size_t k = 0; k < names.size(); ++k) row[names[k]] = cells.at(k);
  }
  return rows;
}

double number(const CsvRow& row, const std::string& column) { return std::stod(row.at(column)); }

void ScratchFolder::write(const std::string& name, const std::string& text) const {
  std::ofstream(path() / name, std::ios::binary) << text;
}

ScratchFolder::Output ScratchFolder::shell(const std::string& command) const {
  const std::string script =
      fmt::format("cd '{}' && approxgap='{}' && {{ {}\n}} >.out 2>.err", path().string(),
                  (program_folder() / "approxgap").string(), command);
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents_of(path() / ".out"),
          contents_of(path() / ".err")};
}

}  // namespace approxgap::testing
