#include "host/cli/carry_out.hpp"

#include <fmt/format.h>

#include "host/data/samples.hpp"
#include "host/study/study_file.hpp"
#include "host/train/device.hpp"

namespace approxgap::cli {

void print_notes(const Study& study) {
  for (const std::string& note : study.notes) fmt::print(stderr, "note: {}\n", note);
}

Study load_study(const RunOptions& options) {
  Study study = read_study(options.study);
  if (const data::Samples* samples = study.function->samples())
    print_source(*samples, study.target.text("file"));
  print_notes(study);
  return study;
}

std::unique_ptr<Backend> open_backend(const RunOptions& options) {
  OpenedDevice device = open_device(options.device);
  fmt::print(stderr, "Device: {}\n", device.describe());
  return std::move(device.backend);
}

int carry_out(const Study& study, const RunOptions& options, Backend& backend,
              const std::function<void(const JobOutcome&)>& conclude) {
  if (options.dry_run) {
    fmt::print("{}", describe_job(study, backend, options.job));
    return 0;
  }
  const JobOutcome outcome = do_job(study, backend, options.job);
  if (outcome.stop_signal != 0) return 128 + outcome.stop_signal;
  conclude(outcome);
  return 0;
}

}  // namespace approxgap::cli
