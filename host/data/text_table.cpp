#include "host/data/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/common/bad_input.hpp"
#include "host/common/files.hpp"
#include "host/common/text.hpp"
#include "host/data/delimited_text.hpp"
#include "host/data/names.hpp"
#include "host/data/text_layout.hpp"

namespace approxgap::data {
namespace {

struct Column {
  std::string name;
  std::vector<double> values = {};
  std::size_t bad_line = 0;  // the first
  std::string problem = {};
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::size_t> lines;
  bool has_points = false;  // in its numbers
  bool has_commas = false;

  void add_cell(std::size_t index, const TextRow& row) {
    Column& column = columns[index];
    if (column.bad_line != 0) return;
    const std::string_view cell = index < row.cells.size() ? row.cells[index] : "";
    const std::optional<double> value = parse_number(cell);
    if (value && std::isfinite(*value)) {
      has_points = has_points || cell.find('.') != std::string_view::npos;
      has_commas = has_commas || cell.find(',') != std::string_view::npos;
      if (has_points && has_commas)
        fail_at(row.line,
                fmt::format(
                    "\"{}\" is ambiguous: the file has both decimal points and commas in numbers",
                    cell));
      column.values.push_back(*value);
      return;
    }
    const std::string name = column.name.empty() || parse_number(column.name)
                                 ? fmt::format("column {}", index + 1)
                                 : column.name;
    column = {column.name,
              {},
              row.line,
              cell.empty() ? name + " is missing"
                           : fmt::format("{} must be a finite number, not \"{:.40}\"", name, cell)};
  }
};

bool is_row_of_units(const TextRow& row) {
  return std::ranges::none_of(row.cells, [](std::string_view cell) {
    const std::string word = lower_case(cell);
    return word.find_first_of("#.0123456789") == 0 || parse_number(cell) || word == "n/a" ||
           word == "na";
  });
}

Table read_table(std::string_view text, const TextLayout& layout) {
  Table table;
  for (const std::string& name : layout.names) table.columns.push_back({name});
  const auto open_quote = for_each_row(text, layout.separator, [&](const TextRow& row) {
    if (row.line < layout.first_line || is_comment(row)) return true;
    if (row.line == layout.first_line && !layout.names.empty() && is_row_of_units(row)) return true;
    if (table.columns.empty()) table.columns.resize(row.cells.size());
    if (row.cells.size() > table.columns.size()) {
      fail_at(row.line,
              fmt::format(
                  "{} cells where {} were expected; with decimal commas, separate by semicolons",
                  row.cells.size(), table.columns.size()));
    }
    if (table.columns.size() > kMaxArrays)
      fail_at(row.line, fmt::format("the limit is {} columns", kMaxArrays));
    for (std::size_t index = 0; index < table.columns.size(); ++index) table.add_cell(index, row);
    table.lines.push_back(row.line);
    if (static_cast<double>(table.lines.size() * table.columns.size()) > 4 * kMaxValues)
      fail_at(row.line, fmt::format("the limit is {:g} cells", 4 * kMaxValues));
    return true;
  });
  if (open_quote) fail_at(*open_quote, "a quote never closes");
  if (table.lines.empty()) fail_at(layout.first_line, "there are no rows under the header");
  return table;
}

void append(Column& to, const Column& from) {
  to.values.insert(to.values.end(), from.values.begin(), from.values.end());
  if (to.bad_line == 0) std::tie(to.bad_line, to.problem) = std::tie(from.bad_line, from.problem);
}

// The names of a wide table's two coordinates, from its corner: "x", "t", or rows and columns as
// "x\t".
std::pair<std::string, std::string> names_from_corner(const std::string& corner) {
  const std::size_t cut = corner.find_first_of("\\/");
  const std::string rows = corner.substr(0, cut);
  if (!usual_role(rows)) return {"rows", "columns"};
  if (cut != std::string::npos && usual_role(corner.substr(cut + 1)))
    return {rows, corner.substr(cut + 1)};
  return {rows, usual_role(rows) == kX ? "t" : "x"};
}

// Columns whose headers hold a coordinate are stacked, and the others repeat beside them.
void make_long(Table& table, std::size_t header_line) {
  // A spoilt heading would drop its column without a word.
  const auto refuse_heading = [&](const Column& column) {
    fail_at(header_line,
            fmt::format("the heading \"{:.40}\" must be a finite number, or name a coordinate",
                        column.name));
  };
  std::vector<Column> repeated;
  std::map<std::string, std::vector<std::pair<double, const Column*>>> stacked;
  bool has_bare_numbers = false;
  for (const Column& column : table.columns) {
    const std::optional<double> number = parse_number(column.name);
    if (number && !std::isfinite(*number)) refuse_heading(column);
    const std::optional<TimeColumn> level =
        number ? TimeColumn{"u", *number} : as_time_column(column.name);
    has_bare_numbers |= number.has_value();
    if (level) stacked[level->variable].emplace_back(level->time, &column);
  }
  if (stacked.empty()) return;
  for (const Column& column : table.columns) {
    if (!parse_number(column.name) && !as_time_column(column.name)) repeated.push_back(column);
  }
  Column across{"t"};
  for (std::size_t k = 1; k < repeated.size(); ++k) {
    if (!usual_role(repeated[k].name) &&
        (has_bare_numbers || repeated[k].name.find('@') != std::string::npos))
      refuse_heading(repeated[k]);
  }
  if (has_bare_numbers && repeated.size() == 1)
    std::tie(repeated[0].name, across.name) = names_from_corner(repeated[0].name);

  const auto& levels = stacked.begin()->second;
  count_of({levels.size(), table.lines.size()});
  std::vector<Column> columns;
  for (const Column& column : repeated) {
    columns.push_back({column.name});
    for (std::size_t k = 0; k < levels.size(); ++k) append(columns.back(), column);
  }
  for (const auto& level : levels)
    across.values.insert(across.values.end(), table.lines.size(), level.first);
  columns.push_back(across);
  for (const auto& [variable, own_levels] : stacked) {
    const auto first_of = [](const auto& level) { return level.first; };
    if (!std::ranges::equal(own_levels, levels, {}, first_of, first_of))
      throw BadInput(fmt::format("the columns of '{}' have times of their own", variable));
    columns.push_back({variable});
    for (const auto& level : own_levels) append(columns.back(), *level.second);
  }
  table.columns = std::move(columns);
}

}  // namespace

std::vector<Array> parse_table(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos)
    throw BadInput(
        "this is not UTF-8 text, nor a NumPy, MATLAB 5 or 7.3, or HDF5 file; save text as CSV "
        "UTF-8");
  const TextLayout layout = find_layout(text);
  const auto table = std::make_shared<Table>(read_table(text, layout));
  make_long(*table, layout.first_line - 1);
  std::size_t rows = table->lines.size();
  for (const Column& column : table->columns) rows = std::max(rows, column.values.size());

  std::vector<Array> arrays;
  for (const Column& column : table->columns) {
    const auto read = [table, &column](std::optional<Slice> /*slice*/) {
      if (column.bad_line != 0) fail_at(column.bad_line, column.problem);
      return column.values;
    };
    arrays.push_back({column.name, {rows}, read, [table](std::size_t entry) {
                        return table->lines[entry % table->lines.size()];
                      }});
  }
  return arrays;
}

std::vector<Array> open_text(const std::filesystem::path& path) {
  return parse_table(read_file(path, kMaxTextBytes));
}

}  // namespace approxgap::data
