#include "host/cli/carry_out.hpp"

#include <fmt/format.h>

#include <csignal>
#include <set>

#include "host/data/samples.hpp"
#include "host/run/runner.hpp"
#include "host/study/shard.hpp"
#include "host/study/study_file.hpp"
#include "host/study/sweep_keys.hpp"
#include "host/train/device.hpp"

namespace approxgap::cli {
namespace {

std::atomic<int> stop_signal = 0;

// While one lives, these signals ask the study to save its work and stop.
class GracefulSignals {
 public:
  GracefulSignals() {
    handle_with([](int signal) { stop_signal = signal; });
  }
  GracefulSignals(const GracefulSignals&) = delete;
  GracefulSignals& operator=(const GracefulSignals&) = delete;
  ~GracefulSignals() { handle_with(SIG_DFL); }

 private:
  static void handle_with(void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) std::signal(signal, handler);
  }
};

void describe_work(const Study& study, std::size_t in_shard, std::span<const Run> pending,
                   const Domain& domain) {
  std::set<const Settings*> seen;
  double nodes = 0;
  int parameters = 0;
  for (const Run& run : pending) {
    if (!seen.insert(run.settings.get()).second) continue;
    nodes = std::max(nodes, most_nodes(*run.settings, domain));
    parameters =
        std::max(parameters, shape_of(*run.settings, domain.box.dimensions).parameter_count());
  }
  fmt::print("Target: {}\n{} runs in the study, {} in this shard, {} still to do.\n",
             describe_target(study.target), study.runs.size(), in_shard, pending.size());
  if (!pending.empty()) {
    fmt::print("The largest network has {} parameters, and the finest grid up to {} nodes.\n",
               parameters, nodes);
  }
}

}  // namespace

void print_notes(const Study& study) {
  for (const std::string& note : study.notes) fmt::print(stderr, "note: {}\n", note);
}

Study load_study(const RunOptions& options) {
  Study study = read_study(options.study);
  if (const data::Samples* samples = study.function->samples())
    fmt::print(stderr, "Read {} from {}, {}\n", samples->source, study.target.text("file"),
               samples->describe());
  print_notes(study);
  return study;
}

std::unique_ptr<Backend> open_backend(const RunOptions& options) {
  OpenedDevice device = open_device(options.device);
  fmt::print(stderr, "Device: {}{}\n", device.backend->device(),
             device.why_no_gpu.empty() ? "" : " (no GPU: " + device.why_no_gpu + ")");
  return std::move(device.backend);
}

std::optional<Origin> only_origin(const RunOptions& options, const Backend& backend) {
  if (options.allow_mixed) return std::nullopt;
  return Origin::of_this_build(backend.device());
}

int carry_out(const Study& study, Target& target, const RunOptions& options, Backend& backend,
              const std::function<void(const ResultsFolder&, const FolderContents&)>& conclude) {
  const Stopwatch clock;
  const Shard shard = parse_shard(options.shard);
  const Origin origin = Origin::of_this_build(backend.device());
  const ResultsFolder folder(options.out);
  FolderContents found = folder.inspect(study.target, only_origin(options, backend));
  const std::vector<Run> share = select_shard(study.runs, target.domain(), shard);
  const std::vector<Run> pending = found.unfinished(share);
  if (options.dry_run) {
    describe_work(study, share.size(), pending, target.domain());
    return 0;
  }

  for (const std::filesystem::path& part : found.damaged_parts) {
    fmt::print(stderr, "{} is damaged: it is set aside, and its runs are computed again\n",
               part.string());
  }
  fmt::print(stderr, "{} runs on {}, {} of them already done\n", share.size(),
             study.target.text("name"), share.size() - pending.size());
  target.prepare();
  const Meter meter(target);
  folder.begin(study, found);

  if (!pending.empty()) {
    Recorder recorder(folder, origin, study.target, found, options.checkpoint_seconds);
    found = {};
    PhaseTimes times;
    const GracefulSignals signals;
    perform_runs(pending, meter, backend, recorder, stop_signal, times);
    if (stop_signal != 0) {
      fmt::print(stderr, "Stopped, with all work saved. The same command resumes.\n");
      return 128 + stop_signal;
    }
    const double percent = 100 / (times.training + times.measuring + times.baselines);
    fmt::print(stderr,
               "{} runs in {}; measuring took {:.0f}% of their time, and baselines {:.0f}%\n",
               pending.size(), describe_duration(clock.seconds()), percent * times.measuring,
               percent * times.baselines);
  }
  conclude(folder, folder.read());
  return 0;
}

}  // namespace approxgap::cli
