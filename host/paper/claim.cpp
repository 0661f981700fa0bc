#include "host/paper/claim.hpp"

#include <fmt/format.h>

#include <boost/math/statistics/linear_regression.hpp>

namespace approxgap::paper {

Reading operator/(const Reading& above, const Reading& below) {
  const double ratio = above.value / below.value;
  const double least_below = std::max(std::abs(below.value) - below.uncertainty, 0.0);
  return {ratio, (above.uncertainty + std::abs(ratio) * below.uncertainty) / least_below};
}

Reading log_slope(const Curve& curve) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const CurvePoint& point : curve.points) {
    xs.push_back(std::log(point.x));
    ys.push_back(std::log(point.y));
  }
  if (xs.size() < 2) return {};
  Reading slope{boost::math::statistics::simple_ordinary_least_squares(xs, ys).second};
  for (std::size_t k = 1; k < xs.size(); ++k) {
    const double local = (ys[k] - ys[k - 1]) / (xs[k] - xs[k - 1]);
    slope.uncertainty = std::max(slope.uncertainty, std::abs(local - slope.value));
  }
  return slope;
}

const char* name_of(Verdict verdict) {
  return std::array{"holds", "fails", "conditional", "inconclusive"}[static_cast<int>(verdict)];
}

Verdict Check::verdict() const {
  constexpr double kNoLimit = std::numeric_limits<double>::infinity();
  const double lowest = relation == Relation::kAtMost ? -kNoLimit : predicted - tolerance;
  const double highest = relation == Relation::kAtLeast ? kNoLimit : predicted + tolerance;
  const double low = measured.value - measured.uncertainty;
  const double high = measured.value + measured.uncertainty;
  if (!std::isfinite(low) || !std::isfinite(high)) return Verdict::kInconclusive;
  if (lowest <= low && high <= highest) return Verdict::kHolds;
  return high < lowest || highest < low ? Verdict::kFails : Verdict::kInconclusive;
}

std::string Check::prediction() const {
  const char* const words = std::array{"", "at least ", "at most "}[static_cast<int>(relation)];
  const std::string sign = std::array{"±", "−", "+"}[static_cast<int>(relation)];
  return fmt::format("{}{:.6g}{}", words, predicted,
                     tolerance == 0 ? "" : fmt::format(" {} {:.2g}", sign, tolerance));
}

Verdict Claim::verdict() const {
  const auto any = [&](Verdict wanted) {
    return std::ranges::count(checks, wanted, &Check::verdict) > 0;
  };
  if (combine == Combine::kParts && any(Verdict::kFails)) return Verdict::kFails;
  if (any(Verdict::kHolds) && any(Verdict::kFails)) return Verdict::kConditional;
  if (checks.empty() || any(Verdict::kInconclusive)) return Verdict::kInconclusive;
  return checks.front().verdict();
}

std::string Claim::rule() const {
  std::vector<std::string> tests;
  for (const Check& check : checks) tests.push_back(check.quantity + " is " + check.prediction());
  const char* const otherwise =
      combine == Combine::kParts
          ? "It fails if any of these does."
          : "It fails if all of these do, and is conditional if some hold and some fail.";
  return fmt::format(
      "It holds if: {}. {} Otherwise it is inconclusive, as when an uncertainty spans a limit.",
      fmt::join(tests, "; "), otherwise);
}

const Check& Claim::deciding_check() const {
  const Verdict whole = verdict();
  return *std::ranges::find(checks, whole == Verdict::kConditional ? Verdict::kFails : whole,
                            &Check::verdict);
}

}  // namespace approxgap::paper
