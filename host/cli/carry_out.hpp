// What `run` and `diagnose` share: filling a folder with a study's runs.
#pragma once

#include <functional>

#include "host/cli/commands.hpp"
#include "host/store/folder.hpp"
#include "host/targets/target.hpp"

namespace approxgap::cli {

// Prints the study's notes too.
Study load_study(const RunOptions& options);

// Does the runs that the folder lacks, and then calls `conclude` unless this is a dry run or a
// signal stopped it. Gives the exit status.
int carry_out(const Study& study, Target& target, const RunOptions& options,
              const std::function<void(const ResultsFolder&, const FolderContents&)>& conclude);

}  // namespace approxgap::cli
