#include "host/report/attainable.hpp"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <numbers>

namespace approxgap {
namespace {

namespace statistics = boost::math::statistics;

constexpr double kFittedShare = 0.25;
constexpr double kSpikeFactor = 10;

Verdict judge(const Outcome& outcome, double volume, double median) {
  if (outcome.diverged) return Verdict::kDiverged;
  const bool fitted = std::sqrt(volume * outcome.grid_mse) < kFittedShare * outcome.l2_error;
  if (!fitted) return Verdict::kStalled;
  return outcome.l2_error > kSpikeFactor * median ? Verdict::kSpiked : Verdict::kFitted;
}

double variance_of_mean(const std::vector<double>& values) {
  if (values.size() < 2) return std::numeric_limits<double>::infinity();
  return statistics::sample_variance(values) / static_cast<double>(values.size());
}

// A median scatters pi / 2 times as much as a mean does.
double log_variance_of_median(ByOffset errors) {
  std::vector<double> logs;
  for (auto& entry : errors) {
    std::ranges::sort(entry.second);
    logs.push_back(std::log(quantile(entry.second, 0.5)));
  }
  return std::numbers::pi / 2 * variance_of_mean(logs);
}

}  // namespace

Estimate root_mean_square(const ByOffset& squares) {
  std::vector<double> means;
  for (const auto& entry : squares) means.push_back(statistics::mean(entry.second));
  const double mean = statistics::mean(means);
  return {std::sqrt(mean), variance_of_mean(means) / (4 * mean * mean)};
}

double quantile(std::span<const double> sorted, double fraction) {
  const double rank = fraction * static_cast<double>(sorted.size() - 1);
  const double below = sorted[static_cast<std::size_t>(std::floor(rank))];
  const double above = sorted[static_cast<std::size_t>(std::ceil(rank))];
  return below == above ? below : below + (rank - std::floor(rank)) * (above - below);
}

Attainable attainable_error(std::span<const Outcome> outcomes, double volume) {
  std::vector<double> sorted;
  ByOffset errors;
  for (const Outcome& outcome : outcomes) {
    sorted.push_back(outcome.l2_error);
    errors[outcome.offset].push_back(outcome.l2_error);
  }
  std::ranges::sort(sorted);

  Attainable result;
  result.median = {quantile(sorted, 0.5), log_variance_of_median(errors)};
  result.best = sorted.front();
  result.low = quantile(sorted, 0.1);
  result.high = quantile(sorted, 0.9);
  result.offsets = static_cast<int>(errors.size());

  ByOffset fitted_squares;
  for (const Outcome& outcome : outcomes) {
    const Verdict verdict =
        result.verdicts.emplace_back(judge(outcome, volume, result.median.value));
    ++result.counts[static_cast<int>(verdict)];
    if (verdict == Verdict::kFitted)
      fitted_squares[outcome.offset].push_back(outcome.l2_error * outcome.l2_error);
  }
  const int fitted = result.counts[static_cast<int>(Verdict::kFitted)];
  if (2 * fitted >= static_cast<int>(outcomes.size()) && fitted_squares.size() == errors.size()) {
    result.rms = root_mean_square(fitted_squares);
  }
  return result;
}

}  // namespace approxgap
