#pragma once

#include "host/measure/network.hpp"
#include "host/store/json_values.hpp"
#include "host/targets/target.hpp"

namespace approxgap {

// A network beside its prepared target, for plotting: along x, densely where either changes fast,
// and in two dimensions or more also as a map.
Json preview_fit(const Target& target, const Network& network);

}  // namespace approxgap
