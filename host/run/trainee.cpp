#include "host/run/trainee.hpp"

#include <numeric>

#include "host/run/history.hpp"
#include "host/train/grid.hpp"
#include "host/train/initialise.hpp"

namespace approxgap {

Trainee::Trainee(const TaskMember& member, const Workshop& workshop, Model& model)
    : member_(member),
      workshop_(workshop),
      model_(model),
      shape_(shape_of(settings(), workshop.domain.box.dimensions)),
      scaling_(workshop.scaling(settings().flag("normalize"))),
      course_(course_of(settings())) {
  for (const Phase phase : {course_.front().phase, Phase::kMain}) {
    step_costs_[static_cast<int>(phase)] = approxgap::step_cost(settings(), workshop.domain, phase);
  }
  if (std::optional<Checkpoint> saved = workshop.recorder.resume(member.run->id)) {
    model_.state = std::move(saved->state);
    journey_ = std::move(saved->journey);
  }
  prepare_leg();
}

double Trainee::step_cost() const { return step_costs_[static_cast<int>(current().phase)]; }

double Trainee::work_left() const {
  if (has_finished()) return 0;
  double work = -step_cost() * static_cast<double>(model_.state.progress.steps_taken);
  for (const Leg& later : std::span(course_).subspan(leg())) {
    if (!later.adds_nodes)
      work += step_costs_[static_cast<int>(later.phase)] * static_cast<double>(later.last_step);
  }
  return work;
}

void Trainee::note_weights() { note_norm(journey_.norms, model_.state, current().steps_before); }

Network Trainee::finished_stages() const {
  Network network{shape_, journey_.finished_stages};
  for (int& width : network.shape.hidden) width *= journey_.stages;
  return network;
}

Network Trainee::with_current_stage() const {
  Network stage{shape_, model_.state.parameters};
  if (journey_.stages == 0) return stage;
  stage.scale_output(journey_.stage_scale);
  return side_by_side(finished_stages(), stage);
}

void Trainee::prepare_leg() {
  nodes_ = journey_.added_nodes.empty()
               ? member_.data
               : std::make_shared<Dataset>(with_rows(*member_.data, journey_.added_nodes));
  model_.settings = training_of(settings(), member_.run->seed, nodes_->size(), current().phase);
  model_.settings.pause_at = current().last_step;
  if (has_finished()) return;
  model_.data = journey_.stages == 0 ? nodes_ : residual_data();
  if (!model_.state.parameters.empty()) return;
  model_.state = initial_state(shape_, {.scheme = settings().text("init"),
                                        .scale = settings().real("init_scale"),
                                        .seed = model_.settings.seed,
                                        .inputs = scaling_.scaled_box(workshop_.domain.box),
                                        .format = model_.settings.format,
                                        .data = model_.data.get(),
                                        .stage = journey_.stages});
  note_weights();
}

// What the finished stages leave, over its RMS when this stage began.
std::shared_ptr<const Dataset> Trainee::residual_data() {
  std::vector<double> columns;
  for (int column = 0; column <= shape_.inputs; ++column)
    std::ranges::copy(nodes_->column(column), std::back_inserter(columns));
  const std::span<double> residuals = std::span(columns).last(nodes_->size());
  const Network earlier = finished_stages();
  workshop_.backend.evaluate(
      earlier.shape, std::array{PointQuery{earlier.parameters, nodes_->columns<double>().data(),
                                           nodes_->stride(), residuals}});
  std::ranges::transform(nodes_->values(), residuals, residuals.begin(), std::minus());
  double& scale = journey_.stage_scale;
  if (model_.state.parameters.empty()) {
    scale =
        std::sqrt(std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0) /
                  nodes_->size());
    // A stage that fitted its nodes exactly must not make the later ones divide by zero.
    scale = std::isfinite(scale) ? std::max(scale, std::numeric_limits<double>::epsilon()) : 1;
  }
  for (double& residual : residuals) residual /= scale;
  return std::make_shared<Dataset>(shape_.inputs, columns);
}

void Trainee::add_nodes() {
  const auto rounds_left = static_cast<int>(
      std::ranges::count(std::span(course_).subspan(leg()), true, &Leg::adds_nodes));
  const int nodes_left =
      Grid::of(*member_.run, workshop_.domain).node_count(workshop_.domain) - nodes_->size();
  const std::uint64_t seed = model_.settings.seed * course_.size() + leg();
  const std::vector<Point> points =
      workshop_.meter.where_it_errs(workshop_.backend, scaling_.unscale(with_current_stage()),
                                    std::max(nodes_left, 0) / rounds_left, seed);
  append_rows(workshop_.meter.target(), scaling_, points, journey_.added_nodes);
}

void Trainee::finish_phase() {
  Progress& progress = model_.state.progress;
  note_weights();
  note_losses(journey_.losses, model_, current().steps_before,
              std::pow(scaling_.value_scale * journey_.stage_scale, 2));
  if (current().phase == Phase::kMain) {
    const double growth = weight_growth(journey_.norms, model_, current().steps_before);
    journey_.weight_growth =
        journey_.stages == 0 ? growth : std::max(journey_.weight_growth, growth);
  }
  journey_.steps += progress.steps_taken;
  progress = {.diverged = progress.diverged, .converged = progress.converged};
}

void Trainee::finish_stage() {
  journey_.finished_stages = with_current_stage().parameters;
  ++journey_.stages;
  model_.state = {{}, {}, {}, model_.state.progress};
}

void Trainee::finish_leg() {
  Progress& progress = model_.state.progress;
  progress.diverged |= !Network{shape_, model_.state.parameters}.is_finite();
  if (current().adds_nodes && !progress.diverged) {
    add_nodes();
  } else {
    finish_phase();
    if (current().phase == Phase::kMain || progress.diverged) finish_stage();
  }
  // A run that diverged stores zeros for the stages that it did not reach.
  while (progress.diverged && journey_.stages <= course_.back().stage) {
    model_.state.parameters.resize(shape_.parameter_count());
    finish_stage();
  }
  journey_.leg = progress.diverged ? static_cast<int>(course_.size()) : leg() + 1;
  if (has_finished()) return;
  progress.converged = false;
  prepare_leg();
}

}  // namespace approxgap
