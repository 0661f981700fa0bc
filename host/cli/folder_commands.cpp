// The commands that read a results folder.
#include <fmt/format.h>

#include "host/cli/commands.hpp"
#include "host/common/text.hpp"
#include "host/report/report.hpp"
#include "host/store/format.hpp"
#include "host/store/network_file.hpp"
#include "host/targets/target.hpp"

namespace approxgap::cli {
namespace {

const RunResult& find_run(const FolderContents& contents, const ExportOptions& options) {
  const std::vector<RunResult>& results = contents.results;
  const std::string wanted = lower_case(options.run_id);
  const auto found =
      wanted == "best"
          ? std::ranges::min_element(results, {}, &RunResult::l2_error)
          : std::ranges::find(results, wanted, [](const RunResult& r) { return r.run.id; });
  if (found != results.end()) return *found;
  throw BadInput(fmt::format("{} has no run {}; the ids are in the first column of {}",
                             options.folder, options.run_id, kRunsFile));
}

}  // namespace

int rebuild_report(const std::string& folder_name) {
  const ResultsFolder folder(folder_name);
  const FolderContents contents = folder.read();
  const std::unique_ptr<Target> target = make_target(contents.plan.target);
  target->prepare();
  fmt::print("{}", write_report(folder, contents, *target));
  return 0;
}

int export_network(const ExportOptions& options) {
  const FolderContents contents = ResultsFolder(options.folder).read();
  const RunResult& result = find_run(contents, options);
  const int inputs = make_target(contents.plan.target)->domain().box.dimensions;
  const Network network = ArrayReader().network(result, inputs);
  if (!network.is_finite()) {
    throw BadInput(fmt::format("run {} diverged, and its weights are not finite", result.run.id));
  }
  write_network(options.out, network);
  fmt::print(stderr, "Wrote {}: run {}, {}, {}, L2 error {:.3e}\n", options.out, result.run.id,
             network.shape.describe(), result.stop_reason, result.l2_error);
  return 0;
}

}  // namespace approxgap::cli
