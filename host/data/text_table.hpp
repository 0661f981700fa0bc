// Delimited text as arrays, one for each column. A wide table becomes a long one.
#pragma once

#include "host/data/arrays.hpp"

namespace approxgap::data {

constexpr std::size_t kMaxTextBytes = std::size_t{2} << 30;

// A column with a bad cell says so only when it is read.
std::vector<Array> parse_table(std::string_view text);

}  // namespace approxgap::data
