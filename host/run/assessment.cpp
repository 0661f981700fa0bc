#include "host/run/assessment.hpp"

#include <numeric>

#include "host/run/history.hpp"

namespace approxgap {
namespace {

// A run has diverged if it ends with a loss this many times that of predicting zero, or of one.
constexpr double kRunawayLoss = 1e6;

constexpr long long kNodesPerEvaluation = 1 << 24;

double mean_square(std::span<const double> values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
         static_cast<double>(values.size());
}

// The mean squared error on all nodes, in fp64 and in the units of training.
std::vector<double> grid_losses(Backend& backend, std::span<const Trainee> trainees,
                                std::span<const Network> networks) {
  std::vector<double> losses;
  while (losses.size() < trainees.size()) {
    std::vector<LossQuery> queries;
    long long nodes = 0;
    for (std::size_t k = losses.size(); k < trainees.size() && nodes < kNodesPerEvaluation; ++k) {
      queries.push_back({networks[k].parameters, &trainees[k].nodes()});
      nodes += trainees[k].nodes().size();
    }
    std::ranges::copy(backend.mean_squared_errors(networks.front().shape, queries),
                      std::back_inserter(losses));
  }
  return losses;
}

// The networks are those of the chosen trainees. Runs on one grid are neighbours, and hold out the
// same nodes.
std::vector<Measurement> measure(std::span<const Trainee> trainees,
                                 std::span<const std::size_t> chosen,
                                 std::span<const Network> networks, const Workshop& workshop) {
  if (workshop.meter.target().samples() == nullptr)
    return workshop.meter.measure(workshop.backend, networks, {}, workshop.stop_signal);
  const auto held_out_by = [&](std::size_t k) {
    return trainees[chosen[k]].member().held_out.get();
  };
  std::vector<Measurement> results;
  for (std::size_t first = 0, end = 0; first < networks.size(); first = end) {
    while (end < networks.size() && held_out_by(end) == held_out_by(first)) ++end;
    std::ranges::copy(
        held_out_by(first)->measure(workshop.backend, networks.subspan(first, end - first)),
        std::back_inserter(results));
  }
  return results;
}

bool is_runaway(double loss, const Dataset& nodes) {
  return !(loss <= kRunawayLoss || loss <= kRunawayLoss * mean_square(nodes.values()));
}

RunResult unmeasured_result(const Task& task, const Trainee& trainee, const Model& model,
                            const Workshop& workshop) {
  const Journey& journey = trainee.journey();
  return {.run = *trainee.member().run,
          .parameters = 1LL * journey.stages * task.shape.parameter_count(),
          .nodes = trainee.nodes().size(),
          .steps_taken = journey.steps,
          .stop_reason = kDivergedReason,
          .grid_mse = kInfinity,
          .l2_error = kInfinity,
          .l2_uncertainty = kInfinity,
          .rel_l2_error = kInfinity,
          .max_error = kInfinity,
          .weight_norm = journey.norms.back().value,
          .weight_growth = kInfinity,
          .runaway_weights = true,
          .baselines = trainee.member().baselines,
          .seconds = journey.seconds,
          .kernel = workshop.backend.choose_kernel(task.shape, task.precision, model.settings).name,
          .part = nullptr};
}

}  // namespace

std::vector<FinishedRun> assess(const Task& task, std::span<const Trainee> trainees,
                                std::span<const Model> models, const Workshop& workshop) {
  std::vector<Network> trained;
  for (const Trainee& trainee : trainees) trained.push_back(trainee.finished_stages());
  const std::vector<double> losses = grid_losses(workshop.backend, trainees, trained);

  std::vector<FinishedRun> finished;
  std::vector<Network> networks;
  std::vector<std::size_t> measurable;
  for (std::size_t k = 0; k < trainees.size(); ++k) {
    const Journey& journey = trainees[k].journey();
    Network network = trainees[k].scaling().unscale(std::move(trained[k]));
    finished.push_back({unmeasured_result(task, trainees[k], models[k], workshop), journey.losses,
                        journey.norms, network.parameters});
    finished.back().result.max_weight = network.largest_weight();
    if (network.is_finite() && !models[k].state.progress.diverged &&
        !is_runaway(losses[k], trainees[k].nodes())) {
      measurable.push_back(k);
      networks.push_back(std::move(network));
    }
  }

  const std::vector<Measurement> measurements = measure(trainees, measurable, networks, workshop);
  for (std::size_t index = 0; index < measurable.size(); ++index) {
    const Measurement& measurement = measurements[index];
    if (!std::isfinite(measurement.l2_error)) continue;
    const std::size_t k = measurable[index];
    RunResult& result = finished[k].result;
    result.stop_reason = models[k].state.progress.converged ? kConvergedReason : kCompletedReason;
    result.grid_mse = std::pow(trainees[k].scaling().value_scale, 2) * losses[k];
    result.l2_error = measurement.l2_error;
    result.l2_uncertainty = measurement.uncertainty;
    result.max_error = measurement.max_error;
    if (workshop.meter.target_norm() > 0)
      result.rel_l2_error = result.l2_error / workshop.meter.target_norm();
    result.weight_growth = trainees[k].journey().weight_growth;
    result.runaway_weights = result.weight_growth > kRunawayGrowth;
  }
  return finished;
}

}  // namespace approxgap
