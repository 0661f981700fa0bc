#pragma once

#include "host/store/folder.hpp"
#include "host/targets/target.hpp"

namespace approxgap {

// Writes runs.csv, summary.json and report.html, and returns the summary as text.
// `target` is the folder's, and prepared. Without it the page does not draw the best fit.
std::string write_report(const ResultsFolder& folder, const FolderContents& contents,
                         const Target* target);

}  // namespace approxgap
