// How well the Smith-Volterra-Cantor set can be fitted. Errors are against the set itself, not a
// stage.
#pragma once

#include "host/measure/meter.hpp"

namespace approxgap::theory {

std::unique_ptr<Target> cantor_stage(int stage);

// How much longer a stage is than the set.
double cantor_excess(int stage);

// The least L2 error of 0, 1, ... `most` disjoint intervals, up to 128, of height 1 or of any
// heights.
std::vector<double> best_interval_errors(int most, bool any_height);

// Two sigmoid layers of width L = 2^halvings that draw stage 2 halvings - 1. The first has s(x),
// and a step between each two of L blocks. Unit j of the second compares s(x) with end j of the
// block.
Network cantor_network(int halvings);

// For 1 to 5 halvings, on the CPU.
Measurement cantor_network_error(int halvings);

}  // namespace approxgap::theory
