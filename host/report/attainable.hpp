// The attainable error of one configuration at one dx, as docs/method.md defines it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

namespace approxgap {

struct Outcome {
  long long offset = 0;  // which of the grid offsets
  double l2_error = 0;
  double grid_mse = 0;
  bool diverged = false;
};

// Every run is exactly one of these.
enum class Verdict { kFitted, kSpiked, kStalled, kDiverged };
constexpr int kVerdictCount = 4;
constexpr const char* kVerdictNames[kVerdictCount] = {"fitted", "spiked", "stalled", "diverged"};

struct Estimate {
  double value = 0;
  double log_variance = 0;  // of the value, from its scatter over the offsets
};

struct Attainable {
  std::optional<Estimate> rms;  // of the fitted runs, if the grid is the limit
  Estimate median;
  double best = 0;
  double low = 0;   // the 10th percentile
  double high = 0;  // the 90th
  int offsets = 0;  // in use
  std::vector<Verdict> verdicts;
  int counts[kVerdictCount] = {};

  [[nodiscard]] double error() const { return rms ? rms->value : median.value; }
};

// `volume` is the size of the domain.
Attainable attainable_error(std::span<const Outcome> outcomes, double volume);

using ByOffset = std::map<long long, std::vector<double>>;

// Each offset counts alike.
Estimate root_mean_square(const ByOffset& squares);

// Interpolates between ranks. `sorted` is not empty, and may end in infinities.
double quantile(std::span<const double> sorted, double fraction);

}  // namespace approxgap
