#pragma once

#include "host/report/summary.hpp"

namespace approxgap {

// report.html: one file, with its data and its plotting library inside. `target` is prepared, or
// null.
std::string render_page(const Summary& summary, const Target* target);

}  // namespace approxgap
