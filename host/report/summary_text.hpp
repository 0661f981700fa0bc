#pragma once

#include "host/report/summary.hpp"

namespace approxgap {

// The summary as tables for a terminal.
std::string summary_to_text(const Summary& summary);

}  // namespace approxgap
