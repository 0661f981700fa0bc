// Where the values on a run's nodes cross a level.
#pragma once

#include <optional>

#include "host/numerics/box.hpp"
#include "kernels/dataset.hpp"

namespace approxgap {

// Lengths are measured with the box taken to [-1, 1] along each axis.
struct Crossing {
  Point place;
  Point normal;  // of length 1
  double slope;  // in ranges of the values
};

// The level lies `fraction` of the way up the values' range, and the search starts at node `start`.
// None if the values are constant.
std::optional<Crossing> find_crossing(const Dataset& data, const Box& box, double fraction,
                                      int start);

}  // namespace approxgap
