#include "host/report/summary.hpp"

#include "host/study/labels.hpp"

namespace approxgap {
namespace {

Settings without_dx(Settings settings) {
  settings.erase("dx");
  return settings;
}

std::optional<double> mean_baseline(std::span<const RunResult> runs, int baseline) {
  const long long offsets = runs.front().run.settings->integer("offsets");
  ByOffset squares;
  for (const RunResult& result : runs) {
    const std::optional<double>& error = result.baselines[baseline];
    if (!error) return std::nullopt;
    squares[result.run.seed % offsets].push_back(*error * *error);
  }
  return root_mean_square(squares).value;
}

void fit_slopes(Configuration& configuration) {
  std::ranges::sort(configuration.grids, std::greater(), &GridSummary::dx);
  std::vector<SlopePoint> points;
  for (GridSummary& grid : configuration.grids) {
    points.push_back({grid.dx, &grid.attainable});
    if (points.size() > 1) grid.local_slope = fit_slope(std::span(points).last(2));
  }
  configuration.slope = fit_slope(points);
}

void list_missing(Summary& summary, std::map<Settings, Configuration>& configurations) {
  const Settings* previous = nullptr;
  GridSummary* grid = nullptr;
  for (const Run& run : summary.contents->unfinished(summary.contents->plan.runs)) {
    if (std::exchange(previous, run.settings.get()) != run.settings.get()) {
      summary.missing.push_back({label_of(*run.settings, summary.common), {}});
      grid = nullptr;
      if (const auto found = configurations.find(without_dx(*run.settings));
          found != configurations.end()) {
        std::vector<GridSummary>& grids = found->second.grids;
        const auto same_dx = std::ranges::find(grids, run.settings->real("dx"), &GridSummary::dx);
        if (same_dx != grids.end()) grid = &*same_dx;
      }
    }
    summary.missing.back().seeds.push_back(run.seed);
    ++summary.missing_count;
    if (grid != nullptr) ++grid->missing;
  }
}

std::vector<Minimum> find_minima(const std::vector<Configuration>& configurations) {
  std::map<double, Minimum, std::greater<>> by_dx;
  for (std::size_t index = 0; index < configurations.size(); ++index) {
    for (const GridSummary& grid : configurations[index].grids) {
      Minimum& lowest = by_dx.try_emplace(grid.dx, Minimum{index, &grid}).first->second;
      if (grid.attainable.error() < lowest.grid->attainable.error()) lowest = {index, &grid};
    }
  }
  std::vector<Minimum> minima;
  minima.reserve(by_dx.size());
  for (const auto& entry : by_dx) minima.push_back(entry.second);
  return minima;
}

std::vector<Minimum> find_smallest(const std::vector<Configuration>& configurations) {
  std::vector<Minimum> all;
  for (std::size_t index = 0; index < configurations.size(); ++index) {
    for (const GridSummary& grid : configurations[index].grids) all.push_back({index, &grid});
  }
  std::ranges::stable_sort(all, {}, [](const Minimum& each) {
    return std::pair(each.grid->parameters(), each.grid->attainable.error());
  });
  std::vector<Minimum> smallest;
  for (const Minimum& each : all) {
    if (each.grid->attainable.error() <
        (smallest.empty() ? HUGE_VAL : smallest.back().grid->attainable.error()))
      smallest.push_back(each);
  }
  return smallest;
}

}  // namespace

GridSummary summarise_grid(std::span<const RunResult> runs, double volume) {
  const Settings& settings = *runs.front().run.settings;
  const long long offsets = settings.integer("offsets");
  std::vector<Outcome> outcomes;
  for (const RunResult& result : runs) {
    outcomes.push_back({result.run.seed % offsets, result.l2_error, result.grid_mse,
                        result.stop_reason == kDivergedReason});
  }
  GridSummary grid{settings.real("dx"), runs, attainable_error(outcomes, volume), std::nullopt};
  grid.runaway_weights = std::ranges::count(runs, true, &RunResult::runaway_weights);
  const RunResult& best = *std::ranges::min_element(runs, {}, &RunResult::l2_error);
  grid.target_norm = std::isnormal(best.rel_l2_error) ? best.l2_error / best.rel_l2_error : 0;
  for (int k = 0; k < kBaselineCount; ++k) grid.baselines[k] = mean_baseline(runs, k);
  return grid;
}

Summary summarise(const FolderContents& contents, const Domain& domain) {
  Summary summary;
  summary.contents = &contents;
  summary.domain = domain;

  std::map<Settings, Configuration> configurations;
  for (auto first = contents.results.begin(); first != contents.results.end();) {
    Configuration& configuration = configurations[without_dx(*first->run.settings)];
    auto end = first;
    for (; end != contents.results.end() && end->run.settings == first->run.settings; ++end) {
      ++configuration.stop_reasons[end->stop_reason];
      if (std::ranges::find(summary.origins, end->part->origin) == summary.origins.end()) {
        summary.origins.push_back(end->part->origin);
      }
    }
    configuration.grids.push_back(summarise_grid({first, end}, domain.box.volume()));
    first = end;
  }

  std::vector<const Settings*> all_settings;
  all_settings.reserve(configurations.size());
  for (const auto& entry : configurations) all_settings.push_back(&entry.first);
  summary.common = common_settings(all_settings);
  list_missing(summary, configurations);
  for (auto& [settings, configuration] : configurations) {
    configuration.settings = settings;
    configuration.label = label_of(settings, summary.common);
    fit_slopes(configuration);
    summary.configurations.push_back(std::move(configuration));
  }
  std::ranges::stable_sort(summary.configurations, {}, [](const Configuration& c) {
    return std::pair(c.settings.integer("depth"), c.settings.integer("width"));
  });
  summary.minima = find_minima(summary.configurations);
  summary.smallest = find_smallest(summary.configurations);
  return summary;
}

}  // namespace approxgap
