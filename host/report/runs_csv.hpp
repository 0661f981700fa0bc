#pragma once

#include <iosfwd>
#include <span>

#include "host/store/results.hpp"

namespace approxgap {

// One row for each run. No cell holds a user's own text, so none needs quoting.
void write_runs_csv(std::ostream& out, std::span<const RunResult> results, const Settings& target);

}  // namespace approxgap
