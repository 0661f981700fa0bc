#include "host/data/delimited_text.hpp"

#include <csv.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <regex>

namespace approxgap::data {
namespace {

struct RowBuilder {
  std::string letters;
  std::vector<std::size_t> ends;
  bool complete = false;

  static void add_cell(void* text, std::size_t length, void* self) {
    auto& builder = *static_cast<RowBuilder*>(self);
    if (length > 0) builder.letters.append(static_cast<char*>(text), length);
    builder.ends.push_back(builder.letters.size());
  }
  static void end_row(int /*terminator*/, void* self) {
    static_cast<RowBuilder*>(self)->complete = true;
  }

  void fill(std::vector<std::string_view>& cells) const {
    std::size_t start = 0;
    for (const std::size_t end : ends) {
      cells.emplace_back(letters.data() + start, end - start);
      start = end;
    }
  }
};

// Takes the next line off `text`, and its ending.
std::string_view take_line(std::string_view& text, bool has_bare_returns) {
  std::size_t end =
      std::min(has_bare_returns ? text.find_first_of("\r\n") : text.find('\n'), text.size());
  if (end > 0 && text[end - 1] == '\r') --end;
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end);
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

bool has_bare_returns(std::string_view text) {
  for (std::size_t at = text.find('\r'); at != std::string_view::npos;
       at = text.find('\r', at + 1)) {
    if (!text.substr(at).starts_with("\r\n")) return true;
  }
  return false;
}

// Several times as fast as libcsv, which goes byte by byte.
void split_without_quotes(std::string_view line, char separator,
                          std::vector<std::string_view>& cells) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find(separator, start), line.size());
    std::string_view cell = line.substr(start, end - start);
    while (!cell.empty() && is_blank(cell.front())) cell.remove_prefix(1);
    while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
    cells.push_back(cell);
    start = end + 1;
  }
}

std::optional<double> parse_plain(std::string_view cell) {
  double value = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
  return error == std::errc() && end == cell.end() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<std::size_t> for_each_row(std::string_view text, char separator,
                                        const std::function<bool(const TextRow&)>& visit) {
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);

  RowBuilder builder;
  TextRow row;
  std::string copy;
  const bool bare_returns = has_bare_returns(text);
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_line(text, bare_returns);
    if (separator == ' ' && line.find('\t') != std::string_view::npos) {
      std::ranges::replace(copy.assign(line), '\t', ' ');
      line = copy;
    }
    if (row.line == 0) row.line = number;
    if (row.line == number && line.find('"') == std::string_view::npos) {
      split_without_quotes(line, separator, row.cells);
    } else {
      for (const std::string_view part : {line, std::string_view("\n")})
        csv_parse(&parser, part.data(), part.size(), RowBuilder::add_cell, RowBuilder::end_row,
                  &builder);
      if (!builder.complete) continue;
      builder.fill(row.cells);
    }
    if (separator == ' ') std::erase(row.cells, "");
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (!row.cells.empty() && !visit(row)) return std::nullopt;
    row.cells.clear();
    builder.letters.clear();
    builder.ends.clear();
    builder.complete = false;
    row.line = 0;
  }
  return row.line == 0 ? std::nullopt : std::optional(row.line);
}

std::optional<double> parse_number(std::string_view cell) {
  if (const std::optional<double> value = parse_plain(cell)) return value;
  thread_local std::string plain;
  plain = cell;
  plain.erase(0, plain.find_first_not_of(' '));
  plain.erase(plain.find_last_not_of(' ') + 1);
  if (plain.starts_with("\u2212")) plain.replace(0, 3, "-");  // a typeset minus
  if (plain.starts_with('+')) plain.erase(0, 1);
  for (char& letter : plain) {
    if (letter == ',') letter = '.';
    if (letter == 'D' || letter == 'd') letter = 'e';  // Fortran's exponent
  }
  return parse_plain(plain);
}

bool is_comment(const TextRow& row) {
  const std::string_view first = row.cells[0];
  if (!first.starts_with('#')) return first.starts_with('%');
  static const std::regex kSpreadsheetError("#[^a-z0-9 .+-][^a-z ]*");
  const auto is_number = [](std::string_view cell) { return parse_number(cell).has_value(); };
  const bool is_error =
      first.size() < 32 && std::regex_match(first.begin(), first.end(), kSpreadsheetError);
  return !(is_error &&
           (first.ends_with('!') || first == "#N/A" || std::ranges::any_of(row.cells, is_number)));
}

}  // namespace approxgap::data
