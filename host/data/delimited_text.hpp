#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace approxgap::data {

struct TextRow {
  std::size_t line = 0;
  std::vector<std::string_view> cells;  // without empty ones at the end; they last for one visit
};

// Calls `visit` on each row that is not empty, until it returns false. With a space as the
// separator, any run of spaces and tabs separates. Gives the line of a quote that never closes.
std::optional<std::size_t> for_each_row(std::string_view text, char separator,
                                        const std::function<bool(const TextRow&)>& visit);

// With a decimal point or a decimal comma. "nan" and "inf" are numbers here.
std::optional<double> parse_number(std::string_view cell);

// A spreadsheet's "#N/A" or "#DIV/0!" beside a number is a bad value, not a comment.
bool is_comment(const TextRow& row);

}  // namespace approxgap::data
