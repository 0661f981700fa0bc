// Trains, measures and stores runs: in waves whose grids fit in memory, the costliest task first.
#pragma once

#include "host/run/task.hpp"

namespace approxgap {

constexpr double kWaveBytes = 512 << 20;

// Of one grid's nodes, with those held out.
double grid_bytes(const Settings& settings, const Domain& domain);

// When this returns or throws, all finished runs are on disk.
void perform_runs(std::span<const Run> runs, const Workshop& workshop);

}  // namespace approxgap
