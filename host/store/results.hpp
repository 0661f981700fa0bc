// What is stored about a finished run, and about who computed it.
#pragma once

#include <array>
#include <filesystem>

#include "host/study/study.hpp"
#include "kernels/backend.hpp"

namespace approxgap {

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
constexpr const char* kDivergedReason = "diverged";

// Errors are in the target's own units, and infinite for a run that diverged.
struct RunResult {
  Run run;
  long long parameters = 0;
  long long steps_taken = 0;
  std::string stop_reason;
  double grid_mse = 0;
  double l2_error = 0;
  double l2_uncertainty = 0;
  double rel_l2_error = 0;
  double max_error = 0;
  double max_weight = 0;
  double seconds = 0;
  std::string kernel;
  std::shared_ptr<const StoredPart> part;  // once stored
};

// Calls visit(name, field) on the measured fields, in the order of the columns of runs.csv.
template <class Result, class Visit>
void for_each_measure(Result& result, const Visit& visit) {
  visit("parameters", result.parameters);
  visit("steps_taken", result.steps_taken);
  visit("stop_reason", result.stop_reason);
  visit("grid_mse", result.grid_mse);
  visit("l2_error", result.l2_error);
  visit("l2_uncertainty", result.l2_uncertainty);
  visit("rel_l2_error", result.rel_l2_error);
  visit("max_error", result.max_error);
  visit("max_weight", result.max_weight);
  visit("seconds", result.seconds);
}

// The mean batch loss; NaN where no step fell in the bin.
using RunCurve = std::array<double, kCurveBins>;

struct FinishedRun {
  RunResult result;
  RunCurve curve{};
  std::vector<double> parameters;  // with the scaling folded in
};

// A run in the middle of its training.
struct Checkpoint {
  std::string run_id;
  ModelState state;
  double seconds = 0;
};

}  // namespace approxgap
