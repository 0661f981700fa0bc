// Which of a file's arrays are the coordinates and the values.
#pragma once

#include "host/data/arrays.hpp"
#include "host/data/names.hpp"

namespace approxgap::data {

// What the user says of a file, as keys of a study or as options. All may be left out.
struct ReadingOptions {
  // For each role, a name or a column's number from 1; for a coordinate also a range, as "-1:1".
  std::array<std::string, kCoordinateRoles + 1> names = {};
  std::string axes = {};  // of the values' array, as "t,x"
  std::optional<long long> sample = {};
  bool scattered = false;
};

struct Coordinate {
  Role role;
  std::optional<Array> array;
  std::array<double, 2> range = {};  // if there is no array
};

struct Roles {
  std::vector<Coordinate> coordinates;  // in the order x, y, z, t
  std::optional<Array> values;
  std::vector<std::string> unused;
};

Roles find_roles(std::vector<Array> arrays, const ReadingOptions& options,
                 bool needs_values = true);

}  // namespace approxgap::data
