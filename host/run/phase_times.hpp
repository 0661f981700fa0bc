// Where a job's time went.
#pragma once

#include <fmt/format.h>

#include <atomic>
#include <string>

namespace approxgap {

struct PhaseTimes {
  // Seconds on the clock, before and after the runs.
  double preparing = 0;
  double reporting = 0;

  // Seconds summed over threads, which divide the time between those two.
  std::atomic<double> sampling = 0;
  std::atomic<double> training = 0;
  std::atomic<double> measuring = 0;
  std::atomic<double> baselines = 0;
  std::atomic<double> storing = 0;

  [[nodiscard]] std::string describe(double seconds) const {
    const double percent = 100 / seconds;
    const double shared = percent * (seconds - preparing - reporting) /
                          (sampling + training + measuring + baselines + storing);
    return fmt::format(
        "target {:.0f}%, training {:.0f}%, measuring {:.0f}%, baselines {:.0f}%, storing {:.0f}%, "
        "report {:.0f}%",
        percent * preparing + shared * sampling, shared * training, shared * measuring,
        shared * baselines, shared * storing, percent * reporting);
  }
};

}  // namespace approxgap
