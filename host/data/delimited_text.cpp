#include "host/data/delimited_text.hpp"

#include <algorithm>
#include <charconv>
#include <regex>

namespace approxgap::data {
namespace {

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

std::string_view trimmed(std::string_view cell) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  while (!cell.empty() && is_blank(cell.front())) cell.remove_prefix(1);
  while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
  return cell;
}

// Several times as fast as going letter by letter.
void split_without_quotes(std::string_view line, char separator,
                          std::vector<std::string_view>& cells) {
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find(separator, start), line.size());
    cells.push_back(trimmed(line.substr(start, end - start)));
    start = end + 1;
  }
}

bool ends_cell(std::string_view rest, char separator) {
  const auto* const next = std::ranges::find_if(
      rest, [&](char letter) { return letter == separator || (letter != ' ' && letter != '\t'); });
  return next == rest.end() || *next == separator;
}

// Adds a line to the cells of its row, and says whether it ends within quotes. Those open only at
// the start of a cell and close only at its end: Boost's tokenizer would open one at an inch mark.
bool split_with_quotes(std::string_view line, char separator, bool is_quoted,
                       std::vector<std::string>& cells) {
  if (!is_quoted) cells.emplace_back();
  bool is_blank = !is_quoted;  // so far, in this cell
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (letter == separator && !is_quoted) {
      cells.emplace_back();
      is_blank = true;
    } else if (letter == '"' && is_blank) {
      is_quoted = true;
      is_blank = false;
    } else if (letter == '"' && is_quoted && ends_cell(line.substr(at + 1), separator)) {
      is_quoted = false;
    } else {
      if (is_quoted && line.substr(at).starts_with("\"\"")) ++at;
      cells.back() += letter;
      is_blank = is_blank && (letter == ' ' || letter == '\t');
    }
  }
  if (is_quoted) cells.back() += '\n';
  return is_quoted;
}

std::optional<double> parse_plain(std::string_view cell) {
  double value = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
  return error == std::errc() && end == cell.end() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<std::size_t> for_each_row(std::string_view text, char separator,
                                        const std::function<bool(const TextRow&)>& visit) {
  std::vector<std::string> quoted_cells;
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
      if (split_with_quotes(line, separator, row.line != number, quoted_cells)) continue;
      std::ranges::transform(quoted_cells, std::back_inserter(row.cells), trimmed);
    }
    if (separator == ' ') std::erase(row.cells, "");
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (!row.cells.empty() && !visit(row)) return std::nullopt;
    row.cells.clear();
    quoted_cells.clear();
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
