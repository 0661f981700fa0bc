#include "host/report/summary_text.hpp"

#include <fmt/format.h>

namespace approxgap {
namespace {

constexpr std::size_t kConfigurationsShown = 100;
constexpr std::size_t kMissingShown = 10;

std::string describe_slope(const std::optional<Slope>& slope) {
  if (!slope) return "no slope";
  return fmt::format("slope {:.3f} {} from {}", slope->value,
                     slope->half_width ? fmt::format("+- {:.3f} (95%)", *slope->half_width)
                                       : fmt::format("(no interval: {})", slope->why_no_interval),
                     slope->from_rms ? "the RMS" : "the medians");
}

std::string best_baseline(const GridSummary& grid) {
  const auto error_of = [](const std::optional<double>& error) { return error.value_or(HUGE_VAL); };
  const auto* best = std::ranges::min_element(grid.baselines, {}, error_of);
  return best->has_value() ? fmt::format("{:.2e} {}", error_of(*best),
                                         kBaselineNames[best - grid.baselines.begin()])
                           : "";
}

const char* limit_of(const GridSummary& grid) {
  return grid.attainable.rms ? "the grid" : "not the grid";
}

std::string headline(const Summary& summary) {
  std::string text =
      fmt::format("Minimum attainable {}, for {}\n\n", error_name(summary.contents->plan.target),
                  describe_target(summary.contents->plan.target));
  constexpr const char* kRow = "  {:<12} {:<10} {:<9} {:<11} {:<13} {:<19} {}\n";
  text += fmt::format(kRow, "dx", "error", "relative", "/ sqrt(dx)", "limit", "best classical",
                      "configuration");
  for (const Minimum& minimum : summary.minima) {
    const GridSummary& grid = *minimum.grid;
    const double error = grid.attainable.error();
    text += fmt::format(kRow, fmt::format("{:.6g}", grid.dx), fmt::format("{:.3e}", error),
                        fmt::format("{:.2e}", grid.relative_error()),
                        fmt::format("{:#.3g}", error / std::sqrt(grid.dx)), limit_of(grid),
                        best_baseline(grid), summary.configurations[minimum.configuration].label);
  }
  return text;
}

std::string smallest_networks(const Summary& summary) {
  if (summary.smallest.size() < 2) return "";
  constexpr const char* kRow = "  {:<12} {:<10} {:<9} {:<11} {:<13} {}\n";
  std::string text =
      "\nThe smallest network to attain each error\n\n" +
      fmt::format(kRow, "parameters", "error", "relative", "at dx", "limit", "configuration");
  for (const auto& [configuration, grid] : summary.smallest) {
    text +=
        fmt::format(kRow, grid->parameters(), fmt::format("{:.3e}", grid->attainable.error()),
                    fmt::format("{:.2e}", grid->relative_error()), fmt::format("{:.6g}", grid->dx),
                    limit_of(*grid), summary.configurations[configuration].label);
  }
  return text;
}

std::string configuration_table(const Configuration& configuration) {
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : configuration.stop_reasons)
    reasons.push_back(fmt::format("{} {}", count, reason));
  std::size_t runaway = 0;
  for (const GridSummary& grid : configuration.grids) runaway += grid.runaway_weights;
  std::string text =
      fmt::format("\n{}\n  {}; {}; weights running away in {}\n", configuration.label,
                  describe_slope(configuration.slope), fmt::join(reasons, ", "), runaway);
  constexpr const char* kRow = "  {:<12} {:<17} {:<10} {:<10} {:>4} {:>12}{:>9}  {}\n";
  text += fmt::format(kRow, "dx", "attainable", "median", "best of N", "N", "local slope",
                      fmt::join(kVerdictNames, ""), "best classical");
  for (const GridSummary& grid : configuration.grids) {
    const Attainable& attainable = grid.attainable;
    text += fmt::format(
        kRow, fmt::format("{:.6g}", grid.dx),
        fmt::format("{:.3e} {}", attainable.error(), attainable.rms ? "RMS" : "median"),
        fmt::format("{:.3e}", attainable.median.value), fmt::format("{:.3e}", attainable.best),
        grid.runs.size(), grid.local_slope ? fmt::format("{:.2f}", grid.local_slope->value) : "",
        fmt::join(attainable.counts, ""), best_baseline(grid));
  }
  return text;
}

std::string shortfalls(const Summary& summary) {
  std::string text;
  if (summary.origins.size() > 1) {
    text += "\nThese results mix builds or devices:\n";
    for (const Origin& origin : summary.origins) {
      text +=
          fmt::format("  commit {}, build {}, {}\n", origin.commit, origin.build, origin.device);
    }
  }
  for (const std::filesystem::path& part : summary.contents->damaged_parts) {
    text += fmt::format("\n{} is damaged, and its runs count as missing.\n", part.string());
  }
  if (summary.missing.empty()) return text;
  text += fmt::format("\nIncomplete: {} of {} runs are missing.\n", summary.missing_count,
                      summary.contents->plan.runs.size());
  for (std::size_t k = 0; k < std::min(kMissingShown, summary.missing.size()); ++k) {
    text += fmt::format("  {} missing of {}\n", summary.missing[k].seeds.size(),
                        summary.missing[k].label);
  }
  if (summary.missing.size() > kMissingShown)
    text += fmt::format("  and more, listed in {}\n", kSummaryFile);
  return text;
}

}  // namespace

std::string summary_to_text(const Summary& summary) {
  if (summary.configurations.empty()) return "No run has finished yet.\n" + shortfalls(summary);
  std::string text = headline(summary) + smallest_networks(summary);
  if (is_measured_on_nodes(summary.contents->plan.target))
    text +=
        "\nEvery error is on the file's nodes that a run did not train on. It is no true L2 "
        "error:\nnothing is known between the nodes.\n";
  text +=
      "\nWhere the grid is the limit, the error is the RMS of the runs that fitted their nodes.\n"
      "Elsewhere it is the median of all runs, and 'approxgap diagnose' finds the limit.\n"
      "The best of N is luck, not a floor.\n"
      "Classical fits have the same nodes and at most as many parameters. They are no floor "
      "either.\n";
  for (std::size_t k = 0; k < std::min(kConfigurationsShown, summary.configurations.size()); ++k) {
    text += configuration_table(summary.configurations[k]);
  }
  if (summary.configurations.size() > kConfigurationsShown) {
    text += fmt::format("\n{} more configurations are in {}.\n",
                        summary.configurations.size() - kConfigurationsShown, kSummaryFile);
  }
  return text + shortfalls(summary);
}

}  // namespace approxgap
