#pragma once

#include "host/data/samples.hpp"
#include "host/train/grid.hpp"

namespace approxgap {

// Which of a file's nodes a grid trains on: of those around each point of its lattice, the nearest.
std::vector<bool> thin(const data::Samples& samples, const Domain& domain, const Grid& grid);

}  // namespace approxgap
