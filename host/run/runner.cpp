#include "host/run/runner.hpp"

#include <tuple>

#include "host/baselines/baselines.hpp"
#include "host/study/course.hpp"
#include "host/train/thinning.hpp"
#include "kernels/parallel.hpp"

namespace approxgap {
namespace {

// The runs that share a grid.
struct GridGroup {
  Grid grid;
  std::vector<TaskMember> members;
};

std::vector<GridGroup> group_by_grid(std::span<const Run> runs, const Domain& domain) {
  std::map<Grid, std::vector<TaskMember>> by_grid;
  const std::vector<double> costs = run_costs(runs, domain);
  for (std::size_t k = 0; k < runs.size(); ++k)
    by_grid[Grid::of(runs[k], domain)].push_back({&runs[k], nullptr, costs[k]});
  std::vector<GridGroup> groups;
  groups.reserve(by_grid.size());
  for (auto& [grid, members] : by_grid) groups.push_back({grid, std::move(members)});
  return groups;
}

std::size_t wave_size(std::span<const GridGroup> groups, const Domain& domain) {
  double bytes = 0;
  for (std::size_t count = 0; count < groups.size(); ++count) {
    bytes += grid_bytes(*groups[count].members.front().run->settings, domain);
    if (count > 0 && bytes > kWaveBytes) return count;
  }
  return groups.size();
}

// Gives the members their nodes, and the baselines on those.
void prepare(GridGroup& group, const Workshop& workshop) {
  if (workshop.stop_signal != 0) return;
  const Scaling scaling = workshop.scaling(group.grid.normalize);
  const Stopwatch sampling;
  std::shared_ptr<const Dataset> nodes;
  std::shared_ptr<const HeldOut> held_out;
  if (const data::Samples* samples = workshop.meter.target().samples()) {
    const std::vector<bool> kept = thin(*samples, workshop.domain, group.grid);
    nodes = std::make_shared<Dataset>(take_nodes(*samples, kept, group.grid, scaling));
    held_out = std::make_shared<HeldOut>(*samples, workshop.meter.node_shares(), kept);
  } else {
    nodes = std::make_shared<Dataset>(sample_target(workshop.meter.target(), group.grid, scaling));
  }
  workshop.times.sampling += sampling.seconds();
  std::map<int, std::vector<TaskMember*>> by_parameters;
  for (TaskMember& member : group.members) {
    member.data = nodes;
    member.held_out = held_out;
    const Settings& settings = *member.run->settings;
    if (!settings.flag("baselines") || group.grid.sampling == Sampling::kAdaptive) continue;
    const auto stages = static_cast<int>(settings.integer("stages"));
    by_parameters[stages * shape_of(settings, nodes->inputs()).parameter_count()].push_back(
        &member);
  }
  const Stopwatch clock;
  std::vector<int> counts;
  counts.reserve(by_parameters.size());
  for (const auto& entry : by_parameters) counts.push_back(entry.first);
  for (const auto& [count, errors] : fit_baselines(workshop.meter, *nodes, scaling, counts,
                                                   workshop.stop_signal, held_out.get())) {
    for (TaskMember* member : by_parameters[count]) member->baselines = errors;
  }
  workshop.times.baselines += clock.seconds();
}

// Runs can share a task if these are equal.
auto task_key(const Task& task, const Settings& settings) {
  return std::tuple(task.shape, task.precision, task.kernel.name, task.kernel.batch_layout,
                    steps_of(settings, Phase::kWarmUp), steps_of(settings, Phase::kMain),
                    settings.integer("stages"), sampling_of(settings) == Sampling::kAdaptive);
}

// Takes the members, so that their nodes are freed with the tasks.
std::vector<Task> make_tasks(std::span<GridGroup> wave, const Workshop& workshop) {
  std::vector<Task> tasks;
  std::map<std::invoke_result_t<decltype(task_key), Task, Settings>, std::size_t> open_tasks;
  for (GridGroup& group : wave) {
    for (TaskMember& member : group.members) {
      const Settings& settings = *member.run->settings;
      Task fresh{
          shape_of(settings, workshop.domain.box.dimensions), precision_of(settings), {}, {}};
      fresh.kernel = workshop.backend.choose_kernel(fresh.shape, fresh.precision,
                                                    training_of(settings, 0, member.data->size()));
      const auto [open, is_new] = open_tasks.try_emplace(task_key(fresh, settings));
      if (is_new || std::ssize(tasks[open->second].members) >= fresh.kernel.largest_group) {
        open->second = tasks.size();
        tasks.push_back(std::move(fresh));
      }
      Task& task = tasks[open->second];
      task.cost += member.cost;
      task.members.push_back(std::move(member));
    }
  }
  std::ranges::stable_sort(tasks, std::greater(), &Task::cost);
  return tasks;
}

}  // namespace

double grid_bytes(const Settings& settings, const Domain& domain) {
  return (domain.box.dimensions + 1.0) * (sizeof(double) + sizeof(float)) *
         (most_nodes(settings, domain) + std::min(domain.file_nodes, HeldOut::kMostNodes));
}

void perform_runs(std::span<const Run> runs, const Workshop& workshop) {
  std::vector<GridGroup> groups = group_by_grid(runs, workshop.domain);
  try {
    for (std::span<GridGroup> rest = groups; !rest.empty() && workshop.stop_signal == 0;) {
      const std::size_t count = wave_size(rest, workshop.domain);
      parallel_for(count, [&](std::size_t k) { prepare(rest[count - 1 - k], workshop); });
      if (workshop.stop_signal != 0) break;
      std::vector<Task> tasks = make_tasks(rest.first(count), workshop);
      const auto alone_end = std::stable_partition(
          tasks.begin(), tasks.end(), [](const Task& task) { return task.kernel.alone; });
      for (const Task& task : std::span(tasks.begin(), alone_end)) perform(task, workshop);
      const std::span sharing(alone_end, tasks.end());
      parallel_for(
          sharing.size(), [&](std::size_t k) { perform(sharing[k], workshop); },
          workshop.backend.concurrent_groups());
      rest = rest.subspan(count);
    }
  } catch (...) {
    workshop.recorder.flush();
    throw;
  }
  const Stopwatch storing;
  workshop.recorder.flush();
  workshop.times.storing += storing.seconds();
}

}  // namespace approxgap
