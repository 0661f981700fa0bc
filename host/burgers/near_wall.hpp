// The Cole-Hopf integral beside a wall at which u is held at c. With u = -(2 nu / mu) phi_x / phi,
// both phi and (u - c) phi solve the heat equation: the first with phi_x = -(mu c / 2 nu) phi at
// the wall, and the second with zero. Each has an exact kernel on the half-line.
#pragma once

#include "host/burgers/initial_data.hpp"

namespace approxgap::burgers {

// For so long, no point feels the farther wall.
double time_without_echo(const InitialData& data);

// The problem has Dirichlet ends, and t is positive and within that time.
double cole_hopf_near_wall(const InitialData& data, double x, double t);

}  // namespace approxgap::burgers
