#include "host/diagnose/diagnosis.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

#include "host/report/summary.hpp"

namespace approxgap {
namespace {

// Changes that do not touch the limit move the error by up to about 1.35.
constexpr double kLeastGain = 1.5;

// A gain under this power of the largest is a side effect.
constexpr double kLeastShare = 0.3;

// A run that diverged counts as ten times worse than predicting zero.
double log_of(double relative_error) { return std::log(std::clamp(relative_error, 1e-17, 10.0)); }

}  // namespace

bool Gain::is_real() const { return factor >= kLeastGain && low > 1; }

Gain paired_gain(std::span<const double> before, std::span<const double> after) {
  std::vector<double> logs;
  for (std::size_t k = 0; k < before.size(); ++k)
    logs.push_back(log_of(before[k]) - log_of(after[k]));
  const auto count = static_cast<double>(logs.size());
  const auto [mean, variance] = boost::math::statistics::mean_and_sample_variance(logs);
  const double reach =
      quantile(boost::math::students_t(count - 1), 0.95) * std::sqrt(variance / count);
  return {std::exp(mean), std::exp(mean - reach), std::exp(mean + reach)};
}

std::vector<Change> find_limits(const Evidence& evidence) {
  const auto real = [](const std::optional<Gain>& gain) {
    return gain && gain->is_real() ? gain->factor : 1;
  };
  if (evidence.fitted_nodes) return {kGrid};
  std::array<double, kCapacity + 1> strength{};
  for (int change = 0; change <= kCapacity; ++change)
    strength[change] = real(evidence.gains[change]);
  // Width also helps a network that is only under-trained. Then training it well helps more, or
  // takes the gain away.
  if (evidence.capacity_after_optimizer)
    strength[kCapacity] = std::min(strength[kCapacity], real(evidence.capacity_after_optimizer));
  if (strength[kCapacity] <= strength[kOptimizer]) strength[kCapacity] = 1;

  const double strongest = std::ranges::max(strength);
  if (strongest == 1) {
    if (real(evidence.gains[kOptimizerAndCapacity]) > 1) return {kOptimizer, kCapacity};
    return {};
  }
  std::vector<Change> limits;
  for (int change = 0; change <= kCapacity; ++change) {
    if (strength[change] >= std::pow(strongest, kLeastShare))
      limits.push_back(static_cast<Change>(change));
  }
  std::ranges::stable_sort(limits, std::greater(), [&](Change change) { return strength[change]; });
  return limits;
}

Diagnosis diagnose(const Experiment& experiment, const ResultsById& results, double volume) {
  const auto errors_of = [&](const std::vector<Run>& runs) {
    std::vector<double> errors;
    errors.reserve(runs.size());
    for (const Run& run : runs) errors.push_back(results.at(run.id)->rel_l2_error);
    return errors;
  };
  const auto gain_of = [&](const std::vector<Run>& before, const std::vector<Run>& after) {
    return before.empty() || after.empty()
               ? std::nullopt
               : std::optional(paired_gain(errors_of(before), errors_of(after)));
  };

  std::vector<RunResult> base;
  for (const Run& run : experiment.base) base.push_back(*results.at(run.id));
  const Attainable attainable = summarise_grid(base, volume).attainable;

  Evidence evidence;
  evidence.fitted_nodes = attainable.rms.has_value();
  const auto& trials = experiment.trials;
  for (int change = 0; change < kChangeCount; ++change)
    evidence.gains[change] = gain_of(experiment.base, trials[change].runs);
  evidence.capacity_after_optimizer =
      gain_of(trials[kOptimizer].runs, trials[kOptimizerAndCapacity].runs);
  return {&experiment, attainable.error(), evidence, find_limits(evidence)};
}

}  // namespace approxgap
