// Turns trained runs into results.
#pragma once

#include "host/run/trainee.hpp"

namespace approxgap {

// The trainees have finished, and `models` are theirs.
std::vector<FinishedRun> assess(const Task& task, std::span<const Trainee> trainees,
                                std::span<const Model> models, const Workshop& workshop);

}  // namespace approxgap
