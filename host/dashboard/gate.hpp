// Decides whether a build is slower or less accurate than another.
#pragma once

#include <optional>

#include "host/dashboard/statistics.hpp"
#include "host/dashboard/suite_result.hpp"

namespace approxgap::dashboard {

constexpr double kSignificance = 0.05;

struct GateRules {
  // In percent. A change must be shown to exceed these.
  double least_slowdown;
  double least_error_growth;

  bool times_are_paired = false;
};

enum class Outcome { kSame, kBetter, kWorse };

struct Finding {
  std::string name;
  const Metric* before;
  const Metric* after;
  std::optional<Shift> shift = {};  // of the logarithm
  std::string note = {};
  double p_worse = 1;  // both adjusted for the number of findings
  double p_better = 1;

  [[nodiscard]] Outcome outcome() const {
    if (!(p_worse >= kSignificance)) return Outcome::kWorse;
    return p_better < kSignificance ? Outcome::kBetter : Outcome::kSame;
  }
};

// Throws BadInput unless they are of one suite and device.
void check_comparable(const SuiteResult& before, const SuiteResult& after);

// The findings refer to the results. Throws BadInput if they cannot be compared, or `after` lacks
// a metric, or one has too few values to test.
std::vector<Finding> judge(const SuiteResult& before, const SuiteResult& after,
                           const GateRules& rules);

// For a pull request.
std::string as_markdown(const SuiteResult& before, const SuiteResult& after,
                        std::span<const Finding> findings, const GateRules& rules);

}  // namespace approxgap::dashboard
