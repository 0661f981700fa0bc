// u_t + mu u u_x = nu u_xx, on [x_min, x_max]. The defaults are the paper's problem.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "host/burgers/sampled_initial.hpp"

namespace approxgap::burgers {

struct Problem {
  double mu = -1;
  double nu = 1e-3;
  std::string initial = "sin(pi*x/2)";
  double x_min = -1;
  double x_max = 1;
  double tolerance = 1e-10;
  std::optional<std::array<double, 2>> ends = {};  // at which u is held; periodic without
  std::shared_ptr<const SampledInitial> sampled =
      {};  // in place of the formula; `initial` then names it

  [[nodiscard]] double period() const { return x_max - x_min; }
};

std::string describe(const Problem& problem);

constexpr double kFinestTolerance = 1e-12;
constexpr double kCoarsestTolerance = 1e-2;
constexpr double kLatestTime = 1e6;

// Earlier values come from Cole-Hopf quadrature: a jump in the initial data is still too sharp.
constexpr double kSpectralFrom = 1e-4;

}  // namespace approxgap::burgers
