#pragma once

#include "host/targets/target.hpp"

namespace approxgap {

// The same target, which must outlive it, with its values on the quadrature's first cells kept:
// every network and every classical fit asks for those.
std::unique_ptr<const Target> remembering(const Target& target);

}  // namespace approxgap
