#include "host/report/summary.hpp"

#include <set>

#include "host/study/sweep_keys.hpp"

namespace approxgap {
namespace {

Settings without_dx(Settings settings) {
  settings.erase("dx");
  return settings;
}

GridSummary summarise_grid(std::span<const RunResult> runs, double volume) {
  const Settings& settings = *runs.front().run.settings;
  const long long offsets = settings.integer("offsets");
  std::vector<Outcome> outcomes;
  for (const RunResult& result : runs) {
    outcomes.push_back({result.run.seed % offsets, result.l2_error, result.grid_mse,
                        result.stop_reason == kDivergedReason});
  }
  return {settings.real("dx"), runs, attainable_error(outcomes, volume), std::nullopt};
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

Settings common_settings(const std::map<Settings, Configuration>& configurations) {
  Settings common;
  if (configurations.empty()) return common;
  for (const auto& entry : configurations.begin()->first.values()) {
    const bool shared = std::ranges::all_of(configurations, [&](const auto& other) {
      return !other.first.has(entry.first) || other.first.at(entry.first) == entry.second;
    });
    if (shared) common.set(entry.first, entry.second);
  }
  return common;
}

std::string label_of(const Settings& settings, const Settings& common) {
  std::string label = to_text(settings.at("layers"));
  const auto& layers = std::get<std::vector<int>>(settings.at("layers"));
  if (std::ranges::count(layers, layers.front()) == std::ssize(layers)) {
    label = "width=" + to_text(settings.at("width")) + " depth=" + to_text(settings.at("depth"));
  } else {
    label = "layers=" + label;
  }
  const std::set<std::string> in_the_shape{"width", "depth", "layers"};
  for (const Key& key : sweep_keys()) {
    if (!settings.has(key.name) || in_the_shape.contains(key.name)) continue;
    if (common.has(key.name) && common.at(key.name) == settings.at(key.name)) continue;
    label += " " + key.name + "=" + to_text(settings.at(key.name));
  }
  return label;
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

}  // namespace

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

  summary.common = common_settings(configurations);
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
  return summary;
}

}  // namespace approxgap
