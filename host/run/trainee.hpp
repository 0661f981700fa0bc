// One run on its course. Between legs it adds nodes, changes its optimiser or starts a stage.
#pragma once

#include "host/run/task.hpp"
#include "host/study/course.hpp"

namespace approxgap {

class Trainee {
 public:
  // Fills in `model`, from the run's checkpoint if it has one, and keeps it ready for each leg.
  Trainee(const TaskMember& member, const Workshop& workshop, Model& model);

  [[nodiscard]] int leg() const { return journey_.leg; }
  [[nodiscard]] bool has_finished() const { return leg() == std::ssize(course_); }

  [[nodiscard]] double step_cost() const;
  [[nodiscard]] double work_left() const;
  void add_seconds(double seconds) { journey_.seconds += seconds; }

  // These need the model's state fetched.
  void note_weights();
  void finish_leg();
  [[nodiscard]] Checkpoint checkpoint() const { return {member_.run->id, model_.state, journey_}; }

  // The sum of the finished stages, and the nodes, both in the units of training.
  [[nodiscard]] Network finished_stages() const;
  [[nodiscard]] const Dataset& nodes() const { return *nodes_; }

  [[nodiscard]] const Scaling& scaling() const { return scaling_; }
  [[nodiscard]] const Journey& journey() const { return journey_; }
  [[nodiscard]] const TaskMember& member() const { return member_; }

 private:
  [[nodiscard]] const Settings& settings() const { return *member_.run->settings; }
  [[nodiscard]] const Leg& current() const {
    return course_[std::min<std::size_t>(leg(), course_.size() - 1)];
  }
  [[nodiscard]] Network with_current_stage() const;

  void prepare_leg();
  [[nodiscard]] std::shared_ptr<const Dataset> residual_data();
  void add_nodes();
  void finish_phase();
  void finish_stage();

  const TaskMember& member_;
  const Workshop& workshop_;
  Model& model_;
  Shape shape_;
  Scaling scaling_;
  std::vector<Leg> course_;
  std::array<double, 2> step_costs_{};  // for each phase
  Journey journey_;
  std::shared_ptr<const Dataset> nodes_;
};

}  // namespace approxgap
