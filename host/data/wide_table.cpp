#include "host/data/wide_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/common/bad_input.hpp"
#include "host/data/arrays.hpp"
#include "host/data/delimited_text.hpp"
#include "host/data/names.hpp"
#include "host/data/text_layout.hpp"

namespace approxgap::data {
namespace {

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

struct Level {
  double coordinate;
  const Column* column;
};

struct Headings {
  std::vector<const Column*> repeated;
  std::map<std::string, std::vector<Level>> stacked;  // by variable
  bool has_bare_numbers = false;
};

// A spoilt heading would drop its column without a word.
Headings sort_headings(const std::vector<Column>& columns, std::size_t line) {
  const auto refuse = [&](const Column& column) {
    fail_at(line,
            fmt::format("the heading \"{:.40}\" must be a finite number, or name a coordinate",
                        column.name));
  };
  Headings headings;
  for (const Column& column : columns) {
    const std::optional<double> number = parse_number(column.name);
    if (number && !std::isfinite(*number)) refuse(column);
    headings.has_bare_numbers |= number.has_value();
    if (const auto level = number ? TimeColumn{"u", *number} : as_time_column(column.name)) {
      headings.stacked[level->variable].push_back({level->time, &column});
    } else {
      headings.repeated.push_back(&column);
    }
  }
  for (std::size_t k = 1; !headings.stacked.empty() && k < headings.repeated.size(); ++k) {
    const Column& column = *headings.repeated[k];
    if (!usual_role(column.name) &&
        (headings.has_bare_numbers || column.name.find('@') != std::string::npos))
      refuse(column);
  }
  return headings;
}

}  // namespace

void make_long(std::vector<Column>& columns, std::size_t rows, std::size_t header_line) {
  const Headings headings = sort_headings(columns, header_line);
  if (headings.stacked.empty()) return;
  const std::vector<Level>& levels = headings.stacked.begin()->second;
  count_of({levels.size(), rows});

  std::vector<Column> result;
  for (const Column* column : headings.repeated) {
    result.push_back({column->name});
    for (std::size_t k = 0; k < levels.size(); ++k) append(result.back(), *column);
  }
  Column across{"t"};
  if (headings.has_bare_numbers && result.size() == 1)
    std::tie(result[0].name, across.name) = names_from_corner(result[0].name);
  for (const Level& level : levels)
    across.values.insert(across.values.end(), rows, level.coordinate);
  result.push_back(std::move(across));
  for (const auto& [variable, own_levels] : headings.stacked) {
    if (!std::ranges::equal(own_levels, levels, {}, &Level::coordinate, &Level::coordinate))
      throw BadInput(fmt::format("the columns of '{}' have times of their own", variable));
    result.push_back({variable});
    for (const Level& level : own_levels) append(result.back(), *level.column);
  }
  columns = std::move(result);
}

}  // namespace approxgap::data
