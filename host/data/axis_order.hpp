// Along which axis of the values' array each coordinate runs.
#pragma once

#include "host/data/roles.hpp"

namespace approxgap::data {

// For a coordinate that has one value, or one for each entry.
constexpr int kNoAxis = -1;

struct AxisOrder {
  std::vector<int> axes;  // for each coordinate
  std::optional<Slice> sample;
};

// From the lengths, from PDEBench's convention or from the options. Throws BadInput if that leaves
// a choice.
AxisOrder find_axis_order(const Roles& roles, const ReadingOptions& options);

}  // namespace approxgap::data
