// What an experiment's results say, by the rules in docs/diagnose.md.
#pragma once

#include <unordered_map>

#include "host/diagnose/experiment.hpp"
#include "host/store/results.hpp"

namespace approxgap {

// The geometric mean over the seeds of one error over another, and its 90% interval.
struct Gain {
  double factor = 1;
  double low = 1;
  double high = 1;

  [[nodiscard]] bool is_real() const;
};

// From relative errors on the same seeds.
Gain paired_gain(std::span<const double> before, std::span<const double> after);

struct Evidence {
  bool fitted_nodes = false;  // so that only the grid can be the limit
  std::array<std::optional<Gain>, kChangeCount> gains;
  std::optional<Gain> capacity_after_optimizer;
};

// Strongest first.
std::vector<Change> find_limits(const Evidence& evidence);

struct Diagnosis {
  const Experiment* experiment;
  double error;  // attainable, as it stands
  Evidence evidence;
  std::vector<Change> limits;
};

using ResultsById = std::unordered_map<std::string_view, const RunResult*>;

Diagnosis diagnose(const Experiment& experiment, const ResultsById& results, double volume);

}  // namespace approxgap
