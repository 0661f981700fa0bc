#include "host/dashboard/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/common/bad_input.hpp"

namespace approxgap::dashboard {
namespace {

double safe_log(double value) { return std::log(std::max(value, 1 / kDiverged)); }

std::vector<double> logs_of(std::vector<double> values) {
  std::ranges::transform(values, values.begin(), safe_log);
  return values;
}

void require_enough(const Metric& metric, std::size_t count, const char* what) {
  if (count >= kFewestSamples) return;
  throw BadInput(fmt::format("{} has {} {} on both sides, and the test needs {}", metric.name,
                             count, what, kFewestSamples));
}

Finding tested(const Metric& before, const Metric& after, const Shift& shift, double percent) {
  const double bound = std::log1p(percent / 100);
  return {before.name, &before, &after, shift, "", shift.p_above(bound), shift.p_below(-bound)};
}

Finding judge_time(const Metric& before, const Metric& after, const GateRules& rules) {
  require_enough(before, std::min(before.seconds.size(), after.seconds.size()), "repetitions");
  const std::vector<double> first = logs_of(before.seconds);
  std::vector<double> second = logs_of(after.seconds);
  if (rules.times_are_paired) {
    second.resize(std::min(first.size(), second.size()));
    std::ranges::transform(second, first, second.begin(), std::minus());
  }
  Finding finding = tested(
      before, after, rules.times_are_paired ? paired_shift(second) : unpaired_shift(first, second),
      rules.least_slowdown);
  if (before.throttled + after.throttled > 0)
    finding.note =
        fmt::format("throttled in {} and {} repetitions", before.throttled, after.throttled);
  return finding;
}

// Seeds that diverge on one side alone have a finding of their own.
void judge_error(const Metric& before, const Metric& after, const GateRules& rules,
                 std::vector<Finding>& findings) {
  std::vector<double> ratios;
  std::size_t pairs = 0;
  int lost = 0;
  int regained = 0;
  for (const auto& [seed, error] : before.errors) {
    if (!after.errors.contains(seed)) continue;
    ++pairs;
    const bool was_finite = error < kDiverged;
    const bool is_finite = after.errors.at(seed) < kDiverged;
    if (was_finite && is_finite)
      ratios.push_back(safe_log(after.errors.at(seed)) - safe_log(error));
    if (was_finite != is_finite) ++(was_finite ? lost : regained);
  }
  require_enough(before, pairs, "seeds");
  if (ratios.size() >= kFewestSamples)
    findings.push_back(tested(before, after, paired_shift(ratios), rules.least_error_growth));
  if (lost + regained == 0 && ratios.size() >= kFewestSamples) return;
  // However few the seeds, losing them all is no matter of chance.
  const bool lost_all = ratios.empty() && regained == 0 && lost >= static_cast<int>(kFewestSamples);
  findings.push_back({before.name + ", diverged runs", &before, &after, std::nullopt,
                      fmt::format("{} seeds diverge anew, and {} no longer", lost, regained),
                      lost_all ? 0 : sign_test(lost, regained), sign_test(regained, lost)});
}

void adjust(std::vector<Finding>& findings, double Finding::*p_value) {
  std::vector<double> p_values(findings.size());
  std::ranges::transform(findings, p_values.begin(), p_value);
  p_values = holm_adjusted(p_values);
  for (std::size_t k = 0; k < findings.size(); ++k) findings[k].*p_value = p_values[k];
}

}  // namespace

void check_comparable(const SuiteResult& before, const SuiteResult& after) {
  if (before.suite != after.suite)
    throw BadInput(fmt::format("the results are of different suites or targets: {}, and {}",
                               before.suite, after.suite));
  if (before.device != after.device)
    throw BadInput(fmt::format("the results are from different devices: {}, and {}", before.device,
                               after.device));
}

std::vector<Finding> judge(const SuiteResult& before, const SuiteResult& after,
                           const GateRules& rules) {
  check_comparable(before, after);
  std::vector<Finding> findings;
  for (const auto& [name, first] : before.metrics) {
    if (!after.metrics.contains(name)) throw BadInput(fmt::format("the new results lack {}", name));
    const Metric& second = after.metrics.at(name);
    if (!second.failure.empty()) {
      findings.push_back(
          {.name = name, .before = &first, .after = &second, .note = second.failure, .p_worse = 0});
    } else if (!first.failure.empty()) {
      findings.push_back({.name = name,
                          .before = &first,
                          .after = &second,
                          .note = "the base " + first.failure,
                          .p_better = 0});
    } else if (first.is_error()) {
      judge_error(first, second, rules, findings);
    } else {
      findings.push_back(judge_time(first, second, rules));
    }
  }
  adjust(findings, &Finding::p_worse);
  adjust(findings, &Finding::p_better);
  return findings;
}

}  // namespace approxgap::dashboard
