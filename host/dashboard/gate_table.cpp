// The gate's findings as Markdown.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/dashboard/gate.hpp"

namespace approxgap::dashboard {
namespace {

constexpr std::size_t kMostRows = 200;  // GitHub takes a comment of 65,536 characters

// Text from a file can neither end its cell nor be markup.
std::string as_code(std::string_view text) {
  std::string code = "`";
  for (const char letter : text) {
    if (letter == '|') code += '\\';
    code += letter == '`' || letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return code + "`";
}

std::string value_of(const Metric& metric) {
  if (!metric.failure.empty()) return "";
  const double value = metric.spread().value;
  if (metric.is_error()) return value >= kDiverged / 2 ? "diverged" : fmt::format("{:.3e}", value);
  if (value < 1e-3) return fmt::format("{:.4g} µs", 1e6 * value);
  return value < 1 ? fmt::format("{:.4g} ms", 1e3 * value) : fmt::format("{:.4g} s", value);
}

std::string change_of(const std::optional<Shift>& shift) {
  if (!shift) return "";
  const auto percent = [&](double sides) {
    return 100 * std::expm1(shift->value + sides * shift->half_width());
  };
  return fmt::format("{:+.1f}% ({:+.1f} to {:+.1f})", percent(0), percent(-1), percent(1));
}

std::string row_of(const Finding& finding) {
  const Metric& after = *finding.after;
  std::string verdict =
      std::array{"no change shown", "better", "**worse**"}[static_cast<int>(finding.outcome())];
  if (!finding.note.empty()) verdict += ": " + as_code(finding.note);
  const std::string kernel = finding.before->kernel == after.kernel
                                 ? after.kernel
                                 : finding.before->kernel + " to " + after.kernel;
  return fmt::format("| {} | {} | {} | {} | {} | {:.2g} | {} |\n", as_code(finding.name),
                     kernel.empty() ? "" : as_code(kernel), value_of(*finding.before),
                     value_of(after), change_of(finding.shift),
                     std::min(finding.p_worse, finding.p_better), verdict);
}

std::string method_of(const SuiteResult& result, const GateRules& rules) {
  const bool has_times = std::ranges::any_of(
      result.metrics, [](const auto& entry) { return !entry.second.seconds.empty(); });
  const std::string times =
      has_times
          ? fmt::format("Times must be over {}% longer, in {} repetitions.", rules.least_slowdown,
                        rules.times_are_paired ? "interleaved" : "separate")
          : "Speed is not compared.";
  return fmt::format(
      "To be worse, errors must be over {}% larger, seed by seed. {} The p-values are adjusted for "
      "the number of rows.\n",
      rules.least_error_growth, times);
}

}  // namespace

std::string as_markdown(const SuiteResult& before, const SuiteResult& after,
                        std::span<const Finding> findings, const GateRules& rules) {
  const auto worse = std::ranges::count(findings, Outcome::kWorse, &Finding::outcome);
  std::string text = fmt::format(
      "### {}\n\n{} against {}: {} on {}.\n\n"
      "| Benchmark | Kernel | Base | New | Change (95%) | p | Verdict "
      "|\n|---|---|--:|--:|--:|--:|---|\n",
      worse == 0 ? "No regression"
                 : fmt::format("Regression in {} of {} comparisons", worse, findings.size()),
      as_code(after.commit), as_code(before.commit), as_code(after.suite), as_code(after.device));
  std::vector<Finding> rows(findings.begin(), findings.end());
  std::ranges::stable_sort(rows, std::greater(), &Finding::outcome);
  for (const Finding& finding : std::span(rows).first(std::min(rows.size(), kMostRows)))
    text += row_of(finding);
  if (rows.size() > kMostRows)
    text += fmt::format("\n{} more rows are left out.\n", rows.size() - kMostRows);
  for (const auto& [what, field] :
       {std::pair{"compiler", &SuiteResult::compiler}, {"driver", &SuiteResult::driver}}) {
    if (before.*field != after.*field)
      text += fmt::format("\nThe {} changed from {} to {}.\n", what, as_code(before.*field),
                          as_code(after.*field));
  }
  return text + "\n" + method_of(before, rules);
}

}  // namespace approxgap::dashboard
