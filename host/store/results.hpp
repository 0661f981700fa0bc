// What is stored about a finished run, and about who computed it.
#pragma once

#include <array>
#include <filesystem>

#include "host/baselines/errors.hpp"
#include "host/study/study.hpp"
#include "kernels/backend.hpp"

namespace approxgap {

constexpr int kFormatVersion = 1;

struct Origin {
  std::string commit;
  std::string build;
  std::string device;

  static Origin of_this_build(const std::string& device);

  friend bool operator==(const Origin&, const Origin&) = default;
};

struct StoredPart {
  std::filesystem::path path;
  Origin origin;
};

constexpr const char* kCompletedReason = "completed";
constexpr const char* kConvergedReason = "converged";
constexpr const char* kDivergedReason = "diverged";

// Errors are in the target's own units, and infinite for a run that diverged.
struct RunResult {
  Run run;
  long long parameters = 0;  // that were trained
  long long nodes = 0;
  long long steps_taken = 0;
  std::string stop_reason;
  double grid_mse = 0;
  double l2_error = 0;
  double l2_uncertainty = 0;
  double rel_l2_error = 0;
  double max_error = 0;
  double max_weight = 0;
  double weight_norm = 0;
  double weight_growth = 0;
  bool runaway_weights = false;
  BaselineErrors baselines = {};
  double seconds = 0;
  std::string kernel;
  std::shared_ptr<const StoredPart> part;  // once stored
};

// Calls visit(name, field) on the measured fields, in the order of the columns of runs.csv.
template <class Result, class Visit>
void for_each_measure(Result& result, const Visit& visit) {
  visit("parameters", result.parameters);
  visit("nodes", result.nodes);
  visit("steps_taken", result.steps_taken);
  visit("stop_reason", result.stop_reason);
  visit("grid_mse", result.grid_mse);
  visit("l2_error", result.l2_error);
  visit("l2_uncertainty", result.l2_uncertainty);
  visit("rel_l2_error", result.rel_l2_error);
  visit("max_error", result.max_error);
  visit("max_weight", result.max_weight);
  visit("weight_norm", result.weight_norm);
  visit("weight_growth", result.weight_growth);
  visit("runaway_weights", result.runaway_weights);
  constexpr const char* kColumns[kBaselineCount] = {"linear_error", "spline_error",
                                                    "chebyshev_error", "fourier_error"};
  for (int k = 0; k < kBaselineCount; ++k) visit(kColumns[k], result.baselines[k]);
  visit("seconds", result.seconds);
}

// Steps count through a run's phases, as if each had taken all that it was given.
struct SeriesPoint {
  double step;
  double value;
};
using Series = std::vector<SeriesPoint>;

struct FinishedRun {
  RunResult result;
  Series losses;  // of the batch, as the mean since the previous point
  Series norms;
  std::vector<double> parameters;  // with the scaling folded in
};

// What a run has behind it, apart from its model's state.
struct Journey {
  int leg = 0;
  int stages = 0;       // finished
  long long steps = 0;  // in finished phases
  double seconds = 0;
  double stage_scale = 1;  // of the present stage's output
  double weight_growth = 0;
  std::vector<double> finished_stages = {};  // side by side
  std::vector<double> added_nodes = {};      // a row for each
  Series losses = {};
  Series norms = {};
};

// A run in the middle of its training.
struct Checkpoint {
  std::string run_id;
  ModelState state;
  Journey journey = {};

  [[nodiscard]] auto place() const { return std::pair(journey.leg, state.progress.steps_taken); }
};

}  // namespace approxgap
