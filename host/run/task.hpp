// A group of runs that train together, from their first weights to their stored results.
#pragma once

#include <atomic>

#include "host/measure/meter.hpp"
#include "host/run/progress_bar.hpp"
#include "host/store/recorder.hpp"
#include "host/train/grid.hpp"

namespace approxgap {

struct TaskMember {
  const Run* run;
  std::shared_ptr<const Dataset> data;
  double step_cost;
};

struct Task {
  Shape shape;
  Precision precision;
  KernelChoice kernel;
  std::vector<TaskMember> members;
  double cost = 0;
};

// Seconds, summed over threads.
struct PhaseTimes {
  std::atomic<double> training = 0;
  std::atomic<double> measuring = 0;
};

// What the tasks of a study share.
struct Workshop {
  Backend& backend;
  Domain domain;
  const Meter& meter;
  Recorder& recorder;
  ProgressBar& progress;
  const std::atomic<int>& stop_signal;  // once not zero, tasks save their state and return
  PhaseTimes& times;

  [[nodiscard]] Scaling scaling(bool normalize) const {
    return normalize ? meter.normalisation() : Scaling{};
  }
};

void perform(const Task& task, const Workshop& workshop);

}  // namespace approxgap
