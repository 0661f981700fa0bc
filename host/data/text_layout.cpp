#include "host/data/text_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/common/bad_input.hpp"
#include "host/data/delimited_text.hpp"
#include "host/data/names.hpp"

namespace approxgap::data {
namespace {

constexpr std::size_t kLinesSeen = 1000;
constexpr std::size_t kCellsSeen = 300'000;

template <class Visit>
void for_first_rows(std::string_view text, char separator, const Visit& visit) {
  std::size_t cells = 0;
  for_each_row(text, separator, [&](const TextRow& row) {
    cells += row.cells.size();
    return visit(row) && row.line < kLinesSeen && cells < kCellsSeen;
  });
}

std::ptrdiff_t count_numbers(const TextRow& row) {
  return std::ranges::count_if(
      row.cells, [](std::string_view cell) { return parse_number(cell).has_value(); });
}

// The one that gives the most numbers to a row, with the least else. Of equals, the rarer in other
// uses.
char find_separator(std::string_view text) {
  const auto score = [&](char separator) {
    double total = 0;
    double rows = 1;
    for_first_rows(text, separator, [&](const TextRow& row) {
      const auto numbers = static_cast<double>(count_numbers(row));
      if (is_comment(row)) return true;
      if (numbers > 0) total += numbers - 0.01 * (static_cast<double>(row.cells.size()) - numbers);
      if (numbers == 0 && row.cells.size() > 1) total += 1e-4;  // a header that it splits
      ++rows;
      return true;
    });
    return total / rows;
  };
  return std::ranges::max(std::array{';', '\t', ',', '|', ' '}, {}, score);
}

// Spaces also lie within names: before units, and around the "@" and "=" of a time.
std::vector<std::string> names_in(const TextRow& row, char separator) {
  std::vector<std::string> names;
  bool continues = false;
  for (const std::string_view cell : row.cells) {
    const bool joins =
        separator == ' ' && !names.empty() && (continues || cell.find_first_of("([@=") == 0);
    if (joins) {
      names.back() += fmt::format(" {}", cell);
    } else if (separator != ' ' || cell.find_first_not_of("#%") != std::string_view::npos) {
      names.emplace_back(cell);
    }
    continues = cell.ends_with('@') || cell.ends_with('=');
  }
  if (!names.empty()) names[0].erase(0, names[0].find_first_not_of("#% "));
  return names;
}

bool names_a_coordinate(const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [](const std::string& name) {
    return usual_role(name.substr(0, name.find_first_of("\\/"))).value_or(kValue) != kValue;
  });
}

struct Line {
  std::size_t number;
  std::vector<std::string> names;
  std::size_t cells;
  bool is_comment;
  bool has_numbers;
};

}  // namespace

void fail_at(std::size_t line, const std::string& problem) {
  throw BadInput(fmt::format("line {}: {}", line, problem));
}

TextLayout find_layout(std::string_view text) {
  const char separator = find_separator(text);
  std::vector<Line> lines;
  for_first_rows(text, separator, [&](const TextRow& row) {
    const bool comment = is_comment(row);
    lines.push_back({row.line, names_in(row, separator), row.cells.size(), comment,
                     !comment && count_numbers(row) > 0});
    return true;
  });
  // The commonest length of a row with numbers is that of the data.
  std::vector<std::size_t> lengths;
  for (const Line& line : lines) {
    if (line.has_numbers) lengths.push_back(line.cells);
  }
  if (lengths.empty()) throw BadInput("there are no rows of numbers");
  std::ranges::reverse(lengths);
  const std::size_t columns = std::ranges::max(
      lengths, {}, [&](std::size_t length) { return std::ranges::count(lengths, length); });

  // The header is the last line above the data that names a coordinate; a title may do so too.
  const Line* header = nullptr;
  for (const Line& line : lines) {
    const bool could_be_prose = line.is_comment || separator == ' ';
    if (names_a_coordinate(line.names) && (line.names.size() == columns || !could_be_prose)) {
      header = &line;
    } else if (header != nullptr && line.has_numbers &&
               line.cells >= std::min<std::size_t>(columns, 2)) {
      break;
    }
  }
  // Under a single name, commas are decimal.
  if (header != nullptr)
    return {header->names.size() == 1 ? ';' : separator, header->number + 1, header->names};

  // Otherwise it is a line as long as the data, just above them, that does not start with a number.
  const auto first = std::ranges::find_if(lines, [&](const Line& line) {
    return line.has_numbers && line.cells >= std::min<std::size_t>(columns, 2) &&
           parse_number(line.names[0]);
  });
  if (first == lines.end())
    throw BadInput("there is no header that names x, and no row that starts with a number");
  const auto above = std::find_if(std::reverse_iterator(first), lines.rend(),
                                  [](const Line& line) { return !line.is_comment; });
  const bool has_header =
      above != lines.rend() && above->names.size() >= std::max<std::size_t>(columns, 2);
  return {separator, first->number, has_header ? above->names : std::vector<std::string>{}};
}

}  // namespace approxgap::data
