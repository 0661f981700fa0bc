// How the Cole-Hopf integrals, whose integrands are exponentials, are taken.
#pragma once

#include "host/numerics/gauss_rule.hpp"

namespace approxgap::burgers {

constexpr int kHeatOrder = 20;
constexpr double kNegligibleExponent = 40;  // below the largest
constexpr double kResolvedExponent = 20;    // the change that the rule integrates to rounding

}  // namespace approxgap::burgers
