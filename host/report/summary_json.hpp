#pragma once

#include "host/report/summary.hpp"
#include "host/store/json_values.hpp"

namespace approxgap {

// The contents of summary.json. Infinite errors are null.
Json summary_to_json(const Summary& summary);

}  // namespace approxgap
