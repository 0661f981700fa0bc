#include "host/cli/delimited_text.hpp"

#include <csv.h>

#include <algorithm>
#include <charconv>
#include <memory>

namespace approxgap::cli {
namespace {

struct RowBuilder {
  TextRow row;
  bool complete = false;

  static void add_cell(void* text, std::size_t length, void* builder) {
    static_cast<RowBuilder*>(builder)->row.cells.emplace_back(
        length == 0 ? "" : static_cast<char*>(text), length);
  }
  static void end_row(int /*terminator*/, void* builder) {
    static_cast<RowBuilder*>(builder)->complete = true;
  }
};

// Takes the next line off `text`, with "\n" for whichever ending it had.
std::string take_line(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  std::string line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line + '\n';
}

}  // namespace

std::optional<std::size_t> for_each_row(std::string_view text, char separator,
                                        const std::function<bool(TextRow&)>& visit) {
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);

  RowBuilder builder;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string line = take_line(text);
    if (separator == ' ') std::ranges::replace(line, '\t', ' ');
    if (builder.row.line == 0) builder.row.line = number;
    csv_parse(&parser, line.data(), line.size(), RowBuilder::add_cell, RowBuilder::end_row,
              &builder);
    if (!builder.complete) continue;

    std::vector<std::string>& cells = builder.row.cells;
    if (separator == ' ') std::erase(cells, "");
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (!cells.empty() && !visit(builder.row)) return std::nullopt;
    cells.clear();
    builder.row.line = 0;
    builder.complete = false;
  }
  return builder.row.line == 0 ? std::nullopt : std::optional(builder.row.line);
}

std::optional<double> parse_number(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  if (cell.starts_with("\u2212")) cell.replace(0, 3, "-");  // a typeset minus
  cell.erase(0, cell.find_first_not_of(' '));
  cell.erase(cell.find_last_not_of(' ') + 1);
  const char* first = cell.data() + (cell.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(first, cell.data() + cell.size(), value);
  if (error != std::errc() || end != cell.data() + cell.size()) return std::nullopt;
  return value;
}

}  // namespace approxgap::cli
