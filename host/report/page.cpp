#include "host/report/page.hpp"

#include <fmt/format.h>

#include <numeric>

#include "host/report/fit_preview.hpp"
#include "host/report/summary_json.hpp"
#include "host/store/format.hpp"
#include "host/study/sweep_keys.hpp"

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

// The median and quartiles of the seeds' training curves, bin by bin.
Json curve_of(const GridSummary& grid, ArrayReader& reader) {
  std::vector<RunCurve> curves;
  for (const RunResult& result : grid.runs.first(std::min(kCurvesPerGrid, grid.runs.size())))
    curves.push_back(reader.curve(result));
  const long long steps = grid.runs.front().run.settings->integer("steps");
  Json points = Json::array();
  for (int bin = 0; bin < kCurveBins; ++bin) {
    std::vector<double> losses;
    for (const RunCurve& curve : curves) {
      if (std::isfinite(curve[bin])) losses.push_back(curve[bin]);
    }
    if (losses.empty()) continue;
    std::ranges::sort(losses);
    points.push_back({{"step", ceil_div<long long>((bin + 1) * steps, kCurveBins)},
                      {"low", quantile(losses, 0.25)},
                      {"median", quantile(losses, 0.5)},
                      {"high", quantile(losses, 0.75)}});
  }
  return points;
}

void add_detail(Json& json, const GridSummary& grid, ArrayReader& reader) {
  for (std::size_t k = 0; k < std::min(kRunsPerGrid, grid.runs.size()); ++k) {
    json["points"].push_back(
        {{"run_id", grid.runs[k].run.id},
         {"error", grid.runs[k].l2_error},
         {"verdict", kVerdictNames[static_cast<int>(grid.attainable.verdicts[k])]}});
  }
  json["curve"] = curve_of(grid, reader);
}

// The lowest attainable error at each dx and each value of an integer setting.
Json lowest_by(const Summary& summary, const char* key) {
  std::map<std::pair<double, long long>, double> lowest;
  for (const Configuration& configuration : summary.configurations) {
    for (const GridSummary& grid : configuration.grids) {
      const double error = grid.attainable.error();
      double& entry =
          lowest.try_emplace({grid.dx, configuration.settings.integer(key)}, error).first->second;
      entry = std::min(entry, error);
    }
  }
  Json points = Json::array();
  for (const auto& [place, error] : lowest)
    points.push_back({{"dx", place.first}, {"size", place.second}, {"error", error}});
  return points;
}

Json best_fit(const Summary& summary, const Target& target, ArrayReader& reader) {
  const std::vector<RunResult>& results = summary.contents->results;
  const auto best = std::ranges::min_element(results, {}, &RunResult::l2_error);
  if (best == results.end() || !std::isfinite(best->l2_error)) return nullptr;
  const Settings& settings = *best->run.settings;
  const Network network{shape_of(settings, summary.domain.box.dimensions),
                        reader.parameters(*best)};
  Json fit = preview_fit(target, network);
  fit["run_id"] = best->run.id;
  fit["shape"] = network.shape.describe();
  fit["dx"] = settings.real("dx");
  fit["l2_error"] = best->l2_error;
  fit["max_error"] = best->max_error;
  return fit;
}

Json page_data(const Summary& summary, const Target& target) {
  Json data = summary_to_json(summary);
  ArrayReader reader;
  Json in_detail = Json::array();
  for (const std::size_t index : configurations_in_detail(summary)) {
    Json& json = in_detail.emplace_back(std::move(data["configurations"][index]));
    const std::vector<GridSummary>& grids = summary.configurations[index].grids;
    for (std::size_t k = 0; k < grids.size(); ++k) add_detail(json["grids"][k], grids[k], reader);
  }
  data["configurations"] = std::move(in_detail);
  data["configuration_count"] = summary.configurations.size();
  data.erase("missing");
  data["by_width"] = lowest_by(summary, "width");
  data["by_depth"] = lowest_by(summary, "depth");
  data["fit"] = best_fit(summary, target, reader);
  return data;
}

// No "<" is left, so no text of the user's can end the script element.
std::string as_script_text(const Json& data) {
  std::string text;
  for (const char letter : data.dump()) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

}  // namespace

std::string render_page(const Summary& summary, const Target& target) {
  std::string page;
  std::string scripts =
      "<script>const data = " + as_script_text(page_data(summary, target)) + ";</script>\n";
  for (const EmbeddedFile& file : page_files()) {
    const std::string text(file.text);
    if (file.name.ends_with(".html")) {
      page = text;
    } else if (file.name.starts_with("vega-")) {
      const std::string_view stem = file.name.substr(0, file.name.find('.'));
      scripts += fmt::format(
          "<script>loadVegaModule(\"{}\", function (exports, module, require) "
          "{{\n{}\n}});</script>\n",
          stem.substr(stem.find('-') + 1), text);
    } else {
      scripts += "<script>\n" + text + "</script>\n";
    }
  }
  return page.insert(page.rfind("</body>"), scripts);
}

}  // namespace approxgap
