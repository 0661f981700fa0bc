#include "host/data/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/common/bad_input.hpp"
#include "host/common/files.hpp"
#include "host/common/text.hpp"
#include "host/data/delimited_text.hpp"
#include "host/data/text_layout.hpp"
#include "host/data/wide_table.hpp"

namespace approxgap::data {
namespace {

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

}  // namespace

std::vector<Array> parse_table(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos)
    throw BadInput(
        "this is not UTF-8 text, nor a NumPy, MATLAB 5 or 7.3, or HDF5 file; save text as CSV "
        "UTF-8");
  const TextLayout layout = find_layout(text);
  const auto table = std::make_shared<Table>(read_table(text, layout));
  make_long(table->columns, table->lines.size(), layout.first_line - 1);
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
