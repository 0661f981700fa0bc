#pragma once

#include "host/dashboard/suite_result.hpp"

namespace approxgap::dashboard {

// One file that opens offline: a trend for each metric, in the order of the commits. Each suite
// version and device has a section of its own.
std::string render_history(std::vector<SuiteResult> results);

}  // namespace approxgap::dashboard
