#include "host/run/task.hpp"

#include "host/study/sweep_keys.hpp"
#include "host/train/initialise.hpp"

namespace approxgap {
namespace {

// Steps go in stretches of about this long, between which signals and timers are served.
constexpr double kStretchSeconds = 0.2;
constexpr double kFirstStretchCost = 2e9;

// A run has diverged if it ends with a loss this many times that of predicting zero, or of one.
constexpr double kRunawayLoss = 1e6;

constexpr std::size_t kValuesPerEvaluation = 1 << 22;

double mean_square(std::span<const double> values, const double* subtracted = nullptr) {
  double sum = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    const double value = subtracted == nullptr ? values[k] : values[k] - subtracted[k];
    sum += value * value;
  }
  return sum / static_cast<double>(values.size());
}

RunCurve training_curve(const Model& model, double scale) {
  const Progress& progress = model.state.progress;
  const auto first_step_of = [&](int bin) {
    return std::min(progress.steps_taken,
                    ceil_div<long long>(bin * model.settings.steps, kCurveBins));
  };
  RunCurve curve{};
  for (int bin = 0; bin < kCurveBins; ++bin) {
    const auto steps = static_cast<double>(first_step_of(bin + 1) - first_step_of(bin));
    curve[bin] = steps > 0 ? scale * progress.loss_sums[bin] / steps : std::nan("");
  }
  return curve;
}

class Performance {
 public:
  Performance(const Task& task, const Workshop& workshop) : task_(task), workshop_(workshop) {
    for (const TaskMember& member : task.members) {
      const Run& run = *member.run;
      Checkpoint start = workshop.recorder.resume(run.id).value_or(Checkpoint{});
      if (start.state.parameters.empty())
        start.state = initial_state(task.shape, initialisation(run));
      workshop.progress.skip(member.step_cost *
                             static_cast<double>(start.state.progress.steps_taken));
      earlier_seconds_.push_back(start.seconds);
      models_.push_back({training_of(*run.settings, run.seed, member.data->size()), member.data,
                         std::move(start.state)});
    }
  }

  // False if a signal cut it short.
  bool train() {
    const auto trainer = workshop_.backend.load(task_.shape, task_.precision, models_);
    double stretch =
        kFirstStretchCost / (task_.members.front().step_cost * static_cast<double>(models_.size()));
    Stopwatch since_checkpoint;
    for (double work = work_left(); work > 0;) {
      const Stopwatch clock;
      stretch = std::max(stretch, 1.0);
      trainer->advance(static_cast<long long>(stretch), workshop_.stop_signal);
      seconds_ += clock.seconds();
      stretch *= std::min(8.0, kStretchSeconds / clock.seconds());
      const double before = std::exchange(work, work_left());
      workshop_.progress.add(before - work, 0);

      const bool stopping = workshop_.stop_signal != 0;
      if (work > 0 &&
          (stopping || since_checkpoint.seconds() >= workshop_.recorder.interval_seconds())) {
        trainer->fetch();
        save_checkpoint();
        if (stopping) return false;
        since_checkpoint = {};
      }
      workshop_.recorder.flush_if_due();
    }
    trainer->fetch();
    return true;
  }

  std::vector<FinishedRun> measure() {
    const std::vector<double> losses = grid_losses();
    std::vector<FinishedRun> finished;
    std::vector<Network> networks;
    std::vector<RunResult*> measurable;
    finished.reserve(models_.size());
    for (std::size_t k = 0; k < models_.size(); ++k) {
      const Scaling scaling = scaling_of(*task_.members[k].run);
      const double to_own_units = scaling.value_scale * scaling.value_scale;
      Network network = scaling.unscale(task_.shape, std::move(models_[k].state.parameters));
      finished.push_back({unmeasured_result(k, network), training_curve(models_[k], to_own_units),
                          network.parameters});
      if (network.is_finite() && !ran_away(models_[k], losses[k])) {
        finished.back().result.grid_mse = to_own_units * losses[k];
        measurable.push_back(&finished.back().result);
        networks.push_back(std::move(network));
      }
    }
    const std::vector<Measurement> measurements =
        workshop_.meter.measure(workshop_.backend, networks);
    for (std::size_t k = 0; k < measurable.size(); ++k) {
      if (!std::isfinite(measurements[k].l2_error)) continue;
      RunResult& result = *measurable[k];
      result.stop_reason = kCompletedReason;
      result.l2_error = measurements[k].l2_error;
      result.l2_uncertainty = measurements[k].uncertainty;
      result.max_error = measurements[k].max_error;
      if (workshop_.meter.target_norm() > 0)
        result.rel_l2_error = result.l2_error / workshop_.meter.target_norm();
    }
    return finished;
  }

 private:
  [[nodiscard]] Scaling scaling_of(const Run& run) const {
    return workshop_.scaling(run.settings->flag("normalize"));
  }

  [[nodiscard]] Initialisation initialisation(const Run& run) const {
    const Scaling scaling = scaling_of(run);
    Box inputs = workshop_.domain.box;
    for (int axis = 0; axis < inputs.dimensions; ++axis) {
      inputs.lower[axis] = scaling.scaled_input(axis, inputs.lower[axis]);
      inputs.upper[axis] = scaling.scaled_input(axis, inputs.upper[axis]);
    }
    return {run.settings->text("init"), run.settings->real("init_scale"),
            static_cast<unsigned long long>(run.seed), inputs};
  }

  [[nodiscard]] double work_left() const {
    double work = 0;
    for (std::size_t k = 0; k < models_.size(); ++k) {
      work += task_.members[k].step_cost *
              static_cast<double>(steps_left(models_[k].settings, models_[k].state.progress));
    }
    return work;
  }

  [[nodiscard]] double seconds_of(std::size_t k) const {
    return earlier_seconds_[k] + seconds_ / static_cast<double>(models_.size());
  }

  void save_checkpoint() const {
    std::vector<Checkpoint> checkpoints;
    for (std::size_t k = 0; k < models_.size(); ++k) {
      checkpoints.push_back({task_.members[k].run->id, models_[k].state, seconds_of(k)});
    }
    workshop_.recorder.save(checkpoints);
  }

  // The mean squared error on all nodes, in fp64 and in the units of training.
  [[nodiscard]] std::vector<double> grid_losses() const {
    std::vector<double> losses;
    while (losses.size() < models_.size()) {
      const std::span<const Model> rest = std::span(models_).subspan(losses.size());
      std::vector<std::vector<double>> outputs;
      std::vector<PointQuery> queries;
      for (std::size_t values = 0; queries.size() < rest.size() && values < kValuesPerEvaluation;) {
        const Model& model = rest[queries.size()];
        values += outputs.emplace_back(model.data->size()).size();
        queries.push_back({model.state.parameters, model.data->columns<double>().data(),
                           model.data->stride(), outputs.back()});
      }
      workshop_.backend.evaluate(task_.shape, queries);
      for (std::size_t k = 0; k < queries.size(); ++k) {
        losses.push_back(mean_square(rest[k].data->values(), outputs[k].data()));
      }
    }
    return losses;
  }

  static bool ran_away(const Model& model, double loss) {
    if (model.state.progress.diverged) return true;
    return !(loss <= kRunawayLoss || loss <= kRunawayLoss * mean_square(model.data->values()));
  }

  [[nodiscard]] RunResult unmeasured_result(std::size_t k, const Network& network) const {
    return {.run = *task_.members[k].run,
            .parameters = std::ssize(network.parameters),
            .steps_taken = models_[k].state.progress.steps_taken,
            .stop_reason = kDivergedReason,
            .grid_mse = kInfinity,
            .l2_error = kInfinity,
            .l2_uncertainty = kInfinity,
            .rel_l2_error = kInfinity,
            .max_error = kInfinity,
            .max_weight = network.largest_weight(),
            .seconds = seconds_of(k),
            .kernel = task_.kernel.name,
            .part = nullptr};
  }

  const Task& task_;
  const Workshop& workshop_;
  std::vector<Model> models_;
  std::vector<double> earlier_seconds_;
  double seconds_ = 0;
};

}  // namespace

void perform(const Task& task, const Workshop& workshop) {
  if (workshop.stop_signal != 0) return;
  const Stopwatch training;
  Performance performance(task, workshop);
  const bool trained = performance.train();
  workshop.times.training += training.seconds();
  if (!trained) return;

  const Stopwatch measuring;
  std::vector<FinishedRun> finished = performance.measure();
  workshop.times.measuring += measuring.seconds();
  workshop.recorder.add(std::move(finished));
  workshop.recorder.flush_if_due();
  workshop.progress.add(0, task.members.size());
}

}  // namespace approxgap
