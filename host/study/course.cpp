#include "host/study/course.hpp"

#include <numeric>

namespace approxgap {
namespace {

constexpr int kAdaptiveRounds = 8;  // in a run, at least

}  // namespace

std::vector<Leg> course_of(const Settings& settings) {
  const auto stages = static_cast<int>(settings.integer("stages"));
  const long long warm_up = steps_of(settings, Phase::kWarmUp);
  const long long steps = steps_of(settings, Phase::kMain);
  const int rounds =
      sampling_of(settings) == Sampling::kAdaptive ? ceil_div(kAdaptiveRounds, stages) : 0;
  std::vector<Leg> course;
  for (int stage = 0; stage < stages; ++stage) {
    const long long before = stage * (warm_up + steps);
    if (warm_up > 0) course.push_back({stage, Phase::kWarmUp, before, warm_up, false});
    // The last leg is twice as long, to settle on the last nodes.
    for (int round = 1; round <= rounds; ++round) {
      course.push_back({stage, Phase::kMain, before + warm_up, steps * round / (rounds + 2), true});
    }
    course.push_back({stage, Phase::kMain, before + warm_up, steps, false});
  }
  return course;
}

double step_cost(const Shape& shape, Precision precision, const TrainingSettings& training) {
  constexpr double kUnitCost = 16;       // an activation and its derivative
  constexpr double kUpdateSamples = 24;  // an update costs as much as this many more samples
  constexpr double kRoundingCost = 40;
  const double count = shape.parameter_count();
  const double per_sample = 3 * count + kUnitCost * shape.hidden_units();
  if (training.optimizer == Optimizer::kLm) {
    const double passes = training.format.is_fp64() ? 12 : 2 * kRoundingCost;
    return training.batch * (count * count + passes * per_sample) + count * count * count / 2;
  }
  const double per_operation = precision == Precision::kEmulated ? kRoundingCost
                               : precision == Precision::kFp64   ? 2
                                                                 : 1;
  return (training.batch + kUpdateSamples) * per_sample * per_operation;
}

double step_cost(const Settings& settings, const Domain& domain, Phase phase) {
  return step_cost(shape_of(settings, domain.box.dimensions), precision_of(settings),
                   training_of(settings, 0, expected_nodes(settings, domain), phase));
}

double run_cost(const Settings& settings, const Domain& domain) {
  double cost = 0;
  for (const Phase phase : {Phase::kWarmUp, Phase::kMain}) {
    const auto steps = static_cast<double>(steps_of(settings, phase));
    if (steps > 0) cost += steps * step_cost(settings, domain, phase);
  }
  return cost * static_cast<double>(settings.integer("stages"));
}

std::vector<double> run_costs(std::span<const Run> runs, const Domain& domain) {
  std::vector<double> costs(runs.size());
  for (std::size_t k = 0; k < runs.size(); ++k) {
    const bool as_before = k > 0 && runs[k].settings == runs[k - 1].settings;
    costs[k] = as_before ? costs[k - 1] : run_cost(*runs[k].settings, domain);
  }
  return costs;
}

double total_cost(std::span<const Run> runs, const Domain& domain) {
  const std::vector<double> costs = run_costs(runs, domain);
  return std::accumulate(costs.begin(), costs.end(), 0.0);
}

int expected_nodes(const Settings& settings, const Domain& domain) {
  return static_cast<int>(std::ceil(most_nodes(settings, domain) * subsample_of(settings)));
}

}  // namespace approxgap
