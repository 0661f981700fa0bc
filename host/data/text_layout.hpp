// Finds the separator and the header of a table in text, from its first lines.
#pragma once

#include <string>
#include <vector>

namespace approxgap::data {

// A mistake in a line of text. Whoever knows the file's name puts that before it.
[[noreturn]] void fail_at(std::size_t line, const std::string& problem);

struct TextLayout {
  char separator = ',';
  std::size_t first_line = 1;      // of the data
  std::vector<std::string> names;  // none without a header
};

TextLayout find_layout(std::string_view text);

}  // namespace approxgap::data
