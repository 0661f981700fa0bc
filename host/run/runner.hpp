// Trains, measures and stores runs: in waves whose grids fit in memory, the costliest task first.
#pragma once

#include "host/run/task.hpp"

namespace approxgap {

// When this returns or throws, all finished runs are on disk.
void perform_runs(std::span<const Run> runs, const Meter& meter, Backend& backend,
                  Recorder& recorder, const std::atomic<int>& stop_signal, PhaseTimes& times);

}  // namespace approxgap
