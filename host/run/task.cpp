#include "host/run/task.hpp"

#include "host/baselines/baselines.hpp"
#include "host/run/assessment.hpp"
#include "host/run/history.hpp"
#include "kernels/parallel.hpp"

namespace approxgap {
namespace {

// Steps go in stretches of about this long, between which signals and timers are served.
constexpr double kStretchSeconds = 0.2;
constexpr double kFirstStretchCost = 2e9;

class Performance {
 public:
  Performance(const Task& task, const Workshop& workshop)
      : task_(task), workshop_(workshop), models_(task.members.size()) {
    trainees_.reserve(models_.size());
    for (const TaskMember& member : task.members)
      trainees_.emplace_back(member, workshop, models_[trainees_.size()]);
    work_ = work_left();
    workshop.progress.skip(task.cost - work_);
  }

  // False if a signal cut it short.
  bool train() {
    for (;;) {
      const auto hindmost = std::ranges::min_element(trainees_, {}, &Trainee::leg);
      if (hindmost->has_finished()) return true;
      const std::size_t first = hindmost - trainees_.begin();
      const std::span<Trainee> group = std::span(trainees_).subspan(first, group_size(first));
      if (!train_leg(group, std::span(models_).subspan(first, group.size()))) return false;
      parallel_for(group.size(), [&](std::size_t k) { group[k].finish_leg(); });
      report_progress();
    }
  }

  [[nodiscard]] std::vector<FinishedRun> measure() const {
    return assess(task_, trainees_, models_, workshop_);
  }

  // Adaptive runs know their nodes only now.
  void add_baselines(std::span<FinishedRun> finished) const {
    parallel_for(finished.size(), [&](std::size_t k) {
      RunResult& result = finished[k].result;
      if (sampling_of(*result.run.settings) != Sampling::kAdaptive ||
          !result.run.settings->flag("baselines"))
        return;
      const auto count = static_cast<int>(result.parameters);
      result.baselines =
          fit_baselines(workshop_.meter, trainees_[k].nodes(), trainees_[k].scaling(), {&count, 1},
                        workshop_.stop_signal)[count];
    });
  }

  void save_checkpoint() const {
    std::vector<Checkpoint> checkpoints;
    checkpoints.reserve(trainees_.size());
    for (const Trainee& trainee : trainees_) checkpoints.push_back(trainee.checkpoint());
    workshop_.recorder.save(checkpoints);
  }

 private:
  [[nodiscard]] KernelChoice kernel_of(std::size_t k) const {
    return workshop_.backend.choose_kernel(task_.shape, task_.precision, models_[k].settings);
  }

  // How many from `first` on can share a trainer on their present leg.
  [[nodiscard]] std::size_t group_size(std::size_t first) const {
    const KernelChoice kernel = kernel_of(first);
    std::size_t end = first + 1;
    while (end < std::min(models_.size(), first + kernel.largest_group) &&
           trainees_[end].leg() == trainees_[first].leg() && kernel_of(end) == kernel)
      ++end;
    return end - first;
  }

  bool train_leg(std::span<Trainee> group, std::span<Model> models) {
    const auto trainer = workshop_.backend.load(task_.shape, task_.precision, models);
    const auto size = static_cast<double>(models.size());
    double stretch = kFirstStretchCost / (group.front().step_cost() * size);
    while (std::ranges::any_of(models, has_steps_left)) {
      const Stopwatch clock;
      const long long steps =
          advance(*trainer, group, models, static_cast<long long>(std::max(stretch, 1.0)));
      const double seconds = clock.seconds();
      for (Trainee& trainee : group) trainee.add_seconds(seconds / size);
      stretch = static_cast<double>(steps) * std::min(8.0, kStretchSeconds / seconds);
      report_progress();

      const bool stopping = workshop_.stop_signal != 0;
      if (stopping || since_checkpoint_.seconds() >= workshop_.recorder.interval_seconds()) {
        trainer->fetch();
        save_checkpoint();
        if (stopping) return false;
        since_checkpoint_ = {};
      }
      workshop_.recorder.flush_if_due();
    }
    trainer->fetch();
    return true;
  }

  static bool has_steps_left(const Model& model) {
    return steps_left(model.settings, model.state.progress) > 0;
  }

  // Stops short where a model's weight norm is due. Gives the steps that it asked for.
  long long advance(Trainer& trainer, std::span<Trainee> group, std::span<const Model> models,
                    long long steps) const {
    std::vector<long long> due;
    for (const Model& model : models) {
      const long long taken = model.state.progress.steps_taken;
      due.push_back(has_steps_left(model) ? next_norm_step(model.settings, taken) : -1);
      if (has_steps_left(model)) steps = std::min(steps, due.back() - taken);
    }
    trainer.advance(steps, workshop_.stop_signal);
    bool fetched = false;
    for (std::size_t k = 0; k < models.size(); ++k) {
      if (models[k].state.progress.steps_taken != due[k]) continue;
      if (!std::exchange(fetched, true)) trainer.fetch();
      group[k].note_weights();
    }
    return steps;
  }

  [[nodiscard]] double work_left() const {
    double work = 0;
    for (const Trainee& trainee : trainees_) work += trainee.work_left();
    return work;
  }

  void report_progress() {
    const double before = std::exchange(work_, work_left());
    workshop_.progress.add(before - work_, 0);
  }

  const Task& task_;
  const Workshop& workshop_;
  std::vector<Model> models_;
  std::vector<Trainee> trainees_;
  double work_ = 0;
  Stopwatch since_checkpoint_;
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
  const Stopwatch fitting;
  performance.add_baselines(finished);
  workshop.times.baselines += fitting.seconds();
  // A signal may have cut those short. The trained weights are kept, to be measured next time.
  if (workshop.stop_signal != 0) return performance.save_checkpoint();

  const Stopwatch storing;
  workshop.recorder.add(std::move(finished));
  workshop.recorder.flush_if_due();
  workshop.times.storing += storing.seconds();
  workshop.progress.add(0, task.members.size());
}

}  // namespace approxgap
