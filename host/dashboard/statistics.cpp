#include "host/dashboard/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <numeric>

namespace approxgap::dashboard {

namespace math = boost::math;

double Shift::p_above(double bound) const {
  if (standard_error == 0) return value > bound ? 0 : 1;
  return math::cdf(math::students_t(degrees_of_freedom), (bound - value) / standard_error);
}

double Shift::p_below(double bound) const {
  return Shift{-value, standard_error, degrees_of_freedom}.p_above(-bound);
}

double Shift::half_width() const {
  return standard_error * math::quantile(math::students_t(degrees_of_freedom), 0.975);
}

Shift paired_shift(std::vector<double> differences) {
  std::ranges::sort(differences);
  const std::size_t cut = differences.size() / 5;
  const std::span<const double> kept =
      std::span(differences).subspan(cut, differences.size() - 2 * cut);
  std::vector<double> winsorised = differences;
  for (double& value : winsorised) value = std::clamp(value, kept.front(), kept.back());
  const double squares =
      math::statistics::variance(winsorised) * static_cast<double>(winsorised.size());
  const auto count = static_cast<double>(kept.size());
  return {math::statistics::mean(kept.begin(), kept.end()),
          std::sqrt(squares / (count * (count - 1))), count - 1};
}

Shift unpaired_shift(std::vector<double> before, std::vector<double> after) {
  const Shift first = paired_shift(std::move(before));
  const Shift second = paired_shift(std::move(after));
  const double error = std::hypot(first.standard_error, second.standard_error);
  if (error == 0) return {second.value - first.value};
  const auto share = [&](const Shift& each) {
    return std::pow(each.standard_error / error, 4) / each.degrees_of_freedom;
  };
  return {second.value - first.value, error, 1 / (share(first) + share(second))};
}

double sign_test(int heads, int tails) {
  return heads == 0 ? 1 : math::ibeta(1.0 * heads, tails + 1.0, 0.5);
}

std::vector<double> holm_adjusted(std::span<const double> p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t k) { return p_values[k]; });
  std::vector<double> adjusted(p_values.size());
  double highest = 0;
  auto left = static_cast<double>(p_values.size());
  for (const std::size_t k : order)
    adjusted[k] = highest = std::clamp(left-- * p_values[k], highest, 1.0);
  return adjusted;
}

}  // namespace approxgap::dashboard
