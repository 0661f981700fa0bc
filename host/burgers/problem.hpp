// u_t + mu u u_x = nu u_xx, periodic on [x_min, x_max]. The defaults are the paper's problem.
#pragma once

#include <string>

namespace approxgap::burgers {

struct Problem {
  double mu = -1;
  double nu = 1e-3;
  std::string initial = "sin(pi*x/2)";
  double x_min = -1;
  double x_max = 1;
  double tolerance = 1e-10;

  [[nodiscard]] double period() const { return x_max - x_min; }
};

constexpr double kFinestTolerance = 1e-12;
constexpr double kCoarsestTolerance = 1e-2;
constexpr double kLatestTime = 1e6;

// Earlier values come from Cole-Hopf quadrature: a jump in the initial data is still too sharp.
constexpr double kSpectralFrom = 1e-4;

}  // namespace approxgap::burgers
