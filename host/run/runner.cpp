#include "host/run/runner.hpp"

#include <tuple>

#include "host/common/parallel.hpp"
#include "host/study/shard.hpp"
#include "host/study/sweep_keys.hpp"

namespace approxgap {
namespace {

constexpr double kWaveBytes = 512 << 20;

// The runs that share a grid.
struct GridGroup {
  Grid grid;
  std::vector<TaskMember> members;
};

std::vector<GridGroup> group_by_grid(std::span<const Run> runs, const Domain& domain) {
  std::map<Grid, std::vector<TaskMember>> by_grid;
  std::map<const Settings*, double> costs;
  for (const Run& run : runs) {
    const auto [cost, is_new] = costs.try_emplace(run.settings.get());
    if (is_new) cost->second = step_cost(*run.settings, domain);
    by_grid[Grid::of(run, domain)].push_back({&run, nullptr, cost->second});
  }
  std::vector<GridGroup> groups;
  groups.reserve(by_grid.size());
  for (auto& [grid, members] : by_grid) groups.push_back({grid, std::move(members)});
  return groups;
}

double cost_of(const TaskMember& member) {
  return member.step_cost * static_cast<double>(member.run->settings->integer("steps"));
}

std::size_t wave_size(std::span<const GridGroup> groups, const Domain& domain) {
  const double bytes_per_node = (domain.box.dimensions + 1.0) * (sizeof(double) + sizeof(float));
  double bytes = 0;
  for (std::size_t count = 0; count < groups.size(); ++count) {
    bytes += bytes_per_node * most_nodes(*groups[count].members.front().run->settings, domain);
    if (count > 0 && bytes > kWaveBytes) return count;
  }
  return groups.size();
}

std::vector<Task> make_tasks(std::span<const GridGroup> wave, const Target& target,
                             const Workshop& workshop) {
  std::vector<std::shared_ptr<const Dataset>> datasets(wave.size());
  parallel_for(wave.size(), [&](std::size_t k) {
    const Grid& grid = wave[k].grid;
    datasets[k] =
        std::make_shared<Dataset>(sample_target(target, grid, workshop.scaling(grid.normalize)));
  });

  std::vector<Task> tasks;
  std::map<std::tuple<Shape, Precision, int, long long>, std::size_t> open_tasks;
  for (std::size_t k = 0; k < wave.size(); ++k) {
    for (const TaskMember& member : wave[k].members) {
      const Settings& settings = *member.run->settings;
      Task alone{
          shape_of(settings, workshop.domain.box.dimensions), precision_of(settings), {}, {}};
      alone.kernel = workshop.backend.choose_kernel(alone.shape, alone.precision,
                                                    batch_of(settings, datasets[k]->size()));
      const auto [open, is_new] = open_tasks.try_emplace(
          {alone.shape, alone.precision, alone.kernel.batch_layout, settings.integer("steps")});
      if (is_new || std::ssize(tasks[open->second].members) >= alone.kernel.largest_group) {
        open->second = tasks.size();
        tasks.push_back(std::move(alone));
      }
      Task& task = tasks[open->second];
      task.members.push_back({member.run, datasets[k], member.step_cost});
      task.cost += cost_of(member);
    }
  }
  std::ranges::stable_sort(tasks, std::greater(), &Task::cost);
  return tasks;
}

}  // namespace

void perform_runs(std::span<const Run> runs, const Target& target, Backend& backend,
                  Recorder& recorder, const std::atomic<int>& stop_signal, PhaseTimes& times) {
  const Domain domain = target.domain();
  const std::vector<GridGroup> groups = group_by_grid(runs, domain);
  double work = 0;
  for (const GridGroup& group : groups) {
    for (const TaskMember& member : group.members) work += cost_of(member);
  }
  const Meter meter(target);
  ProgressBar progress(runs.size(), work);
  const Workshop workshop{backend, domain, meter, recorder, progress, stop_signal, times};
  try {
    for (std::span<const GridGroup> rest = groups; !rest.empty() && stop_signal == 0;) {
      const std::size_t count = wave_size(rest, domain);
      const std::vector<Task> tasks = make_tasks(rest.first(count), target, workshop);
      parallel_for(
          tasks.size(), [&](std::size_t k) { perform(tasks[k], workshop); },
          backend.concurrent_groups());
      rest = rest.subspan(count);
    }
  } catch (...) {
    recorder.flush();
    throw;
  }
  recorder.flush();
}

}  // namespace approxgap
