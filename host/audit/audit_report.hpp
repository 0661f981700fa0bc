#pragma once

#include "host/audit/audit.hpp"

namespace approxgap {

std::string audit_as_text(const Audit& audit, const data::Samples& samples);
std::string audit_as_json(const Audit& audit, const data::Samples& samples);

// Where the error lies: over x and t, or along x if there is one time.
std::string audit_as_svg(const Audit& audit, const data::Samples& samples);

}  // namespace approxgap
