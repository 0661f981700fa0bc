#include "host/report/page.hpp"

#include <numeric>

#include "host/report/fit_preview.hpp"
#include "host/report/page_parts.hpp"
#include "host/report/summary_json.hpp"
#include "host/store/format.hpp"
#include "host/study/precision.hpp"

namespace approxgap {
namespace {

// Bounds that keep the page of a huge study quick to open.
constexpr std::size_t kConfigurationsInDetail = 40;
constexpr std::size_t kRunsPerGrid = 128;
constexpr std::size_t kCurvesPerGrid = 32;

// Those that reach a minimum, then the best at their finest dx; in the summary's order.
std::vector<std::size_t> configurations_in_detail(const Summary& summary) {
  std::vector<std::size_t> order(summary.configurations.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) {
    const bool reaches_minimum =
        std::ranges::find(summary.minima, index, &Minimum::configuration) != summary.minima.end();
    return std::pair(!reaches_minimum,
                     summary.configurations[index].grids.back().attainable.error());
  });
  order.resize(std::min(order.size(), kConfigurationsInDetail));
  std::ranges::sort(order);
  return order;
}

std::span<const RunResult> runs_with_curves(const GridSummary& grid) {
  return grid.runs.first(std::min(kCurvesPerGrid, grid.runs.size()));
}

// The median and quartiles of the seeds' series, at each step that half of them have.
Json spread_of(const GridSummary& grid, const CurvesByRun& curves, Series Curves::*series) {
  const auto runs = runs_with_curves(grid);
  std::map<double, std::vector<double>> by_step;
  for (const RunResult& result : runs) {
    for (const auto& [step, value] : curves.at(&result).*series) {
      if (std::isfinite(value)) by_step[step].push_back(value);
    }
  }
  Json points = Json::array();
  for (auto& [step, values] : by_step) {
    if (2 * values.size() < runs.size()) continue;
    std::ranges::sort(values);
    points.push_back({{"step", step},
                      {"low", quantile(values, 0.25)},
                      {"median", quantile(values, 0.5)},
                      {"high", quantile(values, 0.75)}});
  }
  return points;
}

void add_detail(Json& json, const GridSummary& grid, const CurvesByRun& curves) {
  for (std::size_t k = 0; k < std::min(kRunsPerGrid, grid.runs.size()); ++k) {
    json["points"].push_back(
        {{"run_id", grid.runs[k].run.id},
         {"error", grid.runs[k].l2_error},
         {"verdict", kVerdictNames[static_cast<int>(grid.attainable.verdicts[k])]}});
  }
  json["losses"] = spread_of(grid, curves, &Curves::losses);
  json["norms"] = spread_of(grid, curves, &Curves::norms);
}

// The lowest attainable error at each dx and each size.
template <class SizeOf>
Json lowest_by(const Summary& summary, const SizeOf& size_of) {
  std::map<std::pair<double, long long>, std::pair<double, std::string>> lowest;
  for (const Configuration& configuration : summary.configurations) {
    for (const GridSummary& grid : configuration.grids) {
      const std::pair own(grid.attainable.error(), configuration.label);
      auto& entry =
          lowest.try_emplace({grid.dx, size_of(configuration.settings)}, own).first->second;
      entry = std::min(entry, own);
    }
  }
  Json points = Json::array();
  for (const auto& [place, best] : lowest) {
    points.push_back({{"dx", place.first},
                      {"size", place.second},
                      {"error", best.first},
                      {"label", best.second}});
  }
  return points;
}

int significand_bits(const Settings& settings) {
  const auto [precision, format] = arithmetic_named(settings.text("precision"));
  return operand_bits(precision) != 0 ? operand_bits(precision) : format.significand_bits;
}

Json best_fit(const Summary& summary, const Target& target) {
  const RunResult* best = summary.contents->best();
  if (best == nullptr) return nullptr;
  const Settings& settings = *best->run.settings;
  const Network network = stored_network(*best, summary.domain.box.dimensions);
  Json fit = preview_fit(target, network);
  fit["run_id"] = best->run.id;
  fit["shape"] = network.shape.describe();
  fit["dx"] = settings.real("dx");
  fit["l2_error"] = best->l2_error;
  fit["max_error"] = best->max_error;
  return fit;
}

Json page_data(const Summary& summary, const Target* target) {
  const std::vector<std::size_t> chosen = configurations_in_detail(summary);
  CurvesByRun curves;
  for (const std::size_t index : chosen) {
    for (const GridSummary& grid : summary.configurations[index].grids) {
      for (const RunResult& result : runs_with_curves(grid)) curves.try_emplace(&result);
    }
  }
  read_curves(curves);

  Json data = overview_to_json(summary);
  Json in_detail = Json::array();
  for (const std::size_t index : chosen) {
    Json& json = in_detail.emplace_back(configuration_to_json(summary.configurations[index]));
    const std::vector<GridSummary>& grids = summary.configurations[index].grids;
    for (std::size_t k = 0; k < grids.size(); ++k) add_detail(json["grids"][k], grids[k], curves);
  }
  data["configurations"] = std::move(in_detail);
  data["configuration_count"] = summary.configurations.size();
  data["by_width"] = lowest_by(summary, [](const Settings& s) { return s.integer("width"); });
  data["by_depth"] = lowest_by(summary, [](const Settings& s) { return s.integer("depth"); });
  data["by_precision"] = lowest_by(summary, significand_bits);
  data["target_text"] = describe_target(summary.contents->plan.target);
  data["fit"] = target != nullptr ? best_fit(summary, *target) : nullptr;
  return data;
}

}  // namespace

std::string render_page(const Summary& summary, const Target* target) {
  return scripted_page(page_data(summary, target).dump(), "report.js");
}

}  // namespace approxgap
