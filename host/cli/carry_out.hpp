// What `run`, `diagnose` and `paper` share.
#pragma once

#include <functional>

#include "host/cli/commands.hpp"

namespace approxgap::cli {

void print_notes(const Study& study);

// Prints the study's notes too.
Study load_study(const RunOptions& options);

// Says which device it took.
std::unique_ptr<Backend> open_backend(const RunOptions& options);

// Does the runs that the folder lacks, and then calls `conclude` unless this is a dry run or a
// signal stopped it. Gives the exit status.
int carry_out(const Study& study, const RunOptions& options, Backend& backend,
              const std::function<void(const JobOutcome&)>& conclude);

}  // namespace approxgap::cli
