#pragma once

#include "host/targets/target.hpp"

namespace approxgap::theory {

// For each level h, the connected parts of {f <= h} on a lattice of cells x cells. The target is
// prepared, and has two inputs.
std::vector<int> count_components(const Target& target, std::span<const double> levels, int cells);

}  // namespace approxgap::theory
