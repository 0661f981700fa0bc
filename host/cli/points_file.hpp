// Reads (x, t) points from delimited text, as docs/burgers.md describes it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/burgers/solver.hpp"

namespace approxgap::cli {

// Both throw BadInput, naming the line.
std::vector<burgers::SpaceTime> read_points(const std::string& path);
std::vector<burgers::SpaceTime> parse_points(std::string_view text, const std::string& file_name);

}  // namespace approxgap::cli
