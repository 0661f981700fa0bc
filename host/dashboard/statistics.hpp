// Yuen's t-test on 20% trimmed means, which a few disturbed repetitions or unlucky seeds do not
// sway.
#pragma once

#include <span>
#include <vector>

namespace approxgap::dashboard {

constexpr std::size_t kFewestSamples = 3;

struct Shift {
  double value = 0;
  double standard_error = 0;
  double degrees_of_freedom = 1;

  // One-sided p-values, against a true shift of `bound`.
  [[nodiscard]] double p_above(double bound) const;
  [[nodiscard]] double p_below(double bound) const;

  [[nodiscard]] double half_width() const;  // of the 95% interval
};

// Each takes kFewestSamples or more finite values.
Shift paired_shift(std::vector<double> differences);
Shift unpaired_shift(std::vector<double> before, std::vector<double> after);

// The chance of `heads` or more from a fair coin.
double sign_test(int heads, int tails);

// Holm's adjustment: the chance that any true null falls under a level is at most that level.
std::vector<double> holm_adjusted(std::span<const double> p_values);

}  // namespace approxgap::dashboard
