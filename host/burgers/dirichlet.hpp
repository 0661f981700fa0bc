// Burgers' equation with u held at both ends: the Cole-Hopf integral beside the nearer wall,
// started afresh from a table of its own result before the farther wall is felt.
#pragma once

#include "host/burgers/solver.hpp"

namespace approxgap::burgers {

// The points lie within the interval. The estimate is from a second solution with other restarts.
Solution solve_with_ends(const InitialData& data, std::span<const SpaceTime> points);

}  // namespace approxgap::burgers
