// The functions that a formula may call, each with a rule for its bounds.
#pragma once

#include <span>

#include "host/numerics/interval.hpp"

namespace approxgap {

struct FormulaFunction {
  const char* name;
  int arguments;  // or kAnyNumber

  // As muparser calls them: the second takes a list.
  double (*of_one)(double);
  double (*of_many)(const double*, int);

  Interval (*bounds)(const FormulaFunction&, std::span<const Interval>);
};

constexpr int kAnyNumber = -1;

// The first two are the signs.
std::span<const FormulaFunction> formula_functions();

}  // namespace approxgap
