// What `run`, `diagnose` and `paper` share: filling a folder with a study's runs.
#pragma once

#include <functional>

#include "host/cli/commands.hpp"
#include "host/store/folder.hpp"
#include "host/targets/target.hpp"

namespace approxgap::cli {

void print_notes(const Study& study);

// Prints the study's notes too.
Study load_study(const RunOptions& options);

// Says which device it took.
std::unique_ptr<Backend> open_backend(const RunOptions& options);

// Whose results a folder may hold, if that is limited.
std::optional<Origin> only_origin(const RunOptions& options, const Backend& backend);

// Does the runs that the folder lacks, and then calls `conclude` unless this is a dry run or a
// signal stopped it. Gives the exit status.
int carry_out(const Study& study, Target& target, const RunOptions& options, Backend& backend,
              const std::function<void(const ResultsFolder&, const FolderContents&)>& conclude);

}  // namespace approxgap::cli
