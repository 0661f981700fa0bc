#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace approxgap::cli {

struct TextRow {
  std::size_t line = 0;
  std::vector<std::string> cells;  // without empty ones at the end
};

// Calls `visit` on each row that is not empty, until it returns false. With a space as the
// separator, any run of spaces and tabs separates. Gives the line of a quote that never closes.
std::optional<std::size_t> for_each_row(std::string_view text, char separator,
                                        const std::function<bool(TextRow&)>& visit);

// With a decimal point or a decimal comma. "nan" and "inf" are numbers here.
std::optional<double> parse_number(std::string cell);

}  // namespace approxgap::cli
