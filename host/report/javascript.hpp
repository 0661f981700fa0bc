// Runs the plotting library without a browser.
#pragma once

#include <string>

namespace approxgap {

// Runs `source` and the promises that it makes, then gives the text of `expression`.
std::string run_javascript(const std::string& source, const std::string& expression);

}  // namespace approxgap
