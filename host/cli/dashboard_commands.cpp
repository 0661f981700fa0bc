// The commands that take results of the benchmark suite.
#include <fmt/format.h>

#include "host/cli/commands.hpp"
#include "host/common/files.hpp"
#include "host/dashboard/exports.hpp"
#include "host/dashboard/gate.hpp"
#include "host/dashboard/history_page.hpp"
#include "host/dashboard/interleave.hpp"
#include "host/report/page_parts.hpp"

namespace approxgap::cli {
namespace fs = std::filesystem;
using dashboard::SuiteResult;
namespace {

SuiteResult read_side(const fs::path& path) {
  return fs::is_directory(path) ? dashboard::read_folder_errors(path)
                                : dashboard::read_suite_result(path);
}

std::vector<SuiteResult> results_under(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw BadInput(folder.string() + " is not a folder");
  std::vector<fs::path> paths = files_in(folder, ".json");
  for (const fs::path& inner : fs::directory_iterator(folder))
    std::ranges::copy(files_in(inner, ".json"), std::back_inserter(paths));
  std::vector<SuiteResult> results;
  for (const fs::path& path : paths) {
    if (std::ranges::count(dashboard::kExportFormats, path.stem().string()) > 0) continue;
    try {
      results.push_back(dashboard::read_suite_result(path));
    } catch (const BadInput& error) {
      fmt::print(stderr, "note: left out, as {}\n", error.what());
    }
  }
  if (results.empty()) throw BadInput(folder.string() + " has no result of approxgap-bench");
  return results;
}

}  // namespace

int compare_builds(const CompareOptions& options) {
  // Between separate runs a machine drifts by more than their repetitions show.
  const dashboard::GateRules rules{options.least_slowdown.value_or(options.interleave ? 5 : 10),
                                   options.least_error_growth, options.interleave};
  if (!(rules.least_slowdown >= 0 && rules.least_error_growth >= 0 &&
        std::isfinite(rules.least_slowdown + rules.least_error_growth)))
    throw BadInput("--min-slowdown and --min-error-growth must be 0 or more percent");
  const auto [before, after] =
      options.interleave ? dashboard::run_interleaved({options.base, options.changed},
                                                      options.rounds, options.device)
                         : std::array{read_side(options.base), read_side(options.changed)};
  const std::vector<dashboard::Finding> findings = dashboard::judge(before, after, rules);
  fmt::print("{}", dashboard::as_markdown(before, after, findings, rules));
  return std::ranges::count(findings, dashboard::Outcome::kWorse, &dashboard::Finding::outcome) > 0
             ? 1
             : 0;
}

int convert_result(const std::string& file, const std::string& format) {
  fmt::print("{}", dashboard::export_result(dashboard::read_suite_result(file), format));
  return 0;
}

int write_history(const std::string& folder, const std::string& out) {
  const std::vector<SuiteResult> results = results_under(folder);
  const fs::path page = out.empty() ? fs::path(folder) / "history.html" : fs::path(out);
  check_output_path(page);
  if (out.empty() && fs::exists(page) && !is_our_page(read_file(page, 1 << 30)))
    throw BadInput(page.string() +
                   " exists, but was not written by this command; choose another --out");
  publish_text(page, dashboard::render_history(results));
  fmt::print(stderr, "Wrote {}, from {} results\n", page.string(), results.size());
  return 0;
}

}  // namespace approxgap::cli
