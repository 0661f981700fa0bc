// The Burgers solver: Fourier pseudo-spectral, dealiased, ETDRK4. It checks itself against
// Cole-Hopf quadrature as it goes, and starts again with tighter settings if that is needed.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host/burgers/history.hpp"

namespace approxgap::burgers {

struct SolveReport {
  double error_estimate = 0;  // of the largest absolute error
  std::size_t finest_grid = 0;
  long long steps = 0;
};

// The solution over a stretch of time.
struct Slab {
  const History& history;
  double from;
  double to;
};

// Throws BadInput, at once, if a shock by `end_time` would be too thin to resolve.
void check_resolvable(const InitialData& data, double end_time);

// Passes `consume` slabs that cover kSpectralFrom to `end_time` in order, so that memory does not
// grow with time. A second slab from kSpectralFrom replaces all that came before.
// Values do not depend on `end_time`, unless a later check makes the solver start again.
SolveReport solve(const InitialData& data, double end_time,
                  const std::function<void(const Slab&)>& consume);

struct SpaceTime {
  double x;
  double t;
};

struct Solution {
  std::vector<double> values;
  SolveReport report;
};

// At any points with t from 0 to kLatestTime, in their order.
Solution solve_at(const InitialData& data, std::span<const SpaceTime> points);

}  // namespace approxgap::burgers
