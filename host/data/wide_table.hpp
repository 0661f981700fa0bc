#pragma once

#include <string>
#include <vector>

namespace approxgap::data {

struct Column {
  std::string name;
  std::vector<double> values = {};
  std::size_t bad_line = 0;  // the first
  std::string problem = {};
};

// Columns whose headings hold a coordinate are stacked, and the others repeat beside them.
// A table with none stays as it is.
void make_long(std::vector<Column>& columns, std::size_t rows, std::size_t header_line);

}  // namespace approxgap::data
