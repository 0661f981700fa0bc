#include "host/report/summary_json.hpp"

namespace approxgap {
namespace {

const char* estimator_name(bool rms) { return rms ? "rms" : "median"; }

Json slope_to_json(const std::optional<Slope>& slope) {
  if (!slope) return nullptr;
  Json json{{"value", slope->value},
            {"estimator", estimator_name(slope->from_rms)},
            {"interval", nullptr}};
  if (slope->half_width) {
    json["interval"] = {slope->value - *slope->half_width, slope->value + *slope->half_width};
  } else {
    json["why_no_interval"] = slope->why_no_interval;
  }
  return json;
}

Json grid_to_json(const GridSummary& grid) {
  const Attainable& attainable = grid.attainable;
  Json json{{"dx", grid.dx},
            {"attainable_error", attainable.error()},
            {"relative_error", grid.relative_error()},
            {"estimator", estimator_name(attainable.rms.has_value())},
            {"grid_limited", attainable.rms.has_value()},
            {"median", attainable.median.value},
            {"best_of_n", attainable.best},
            {"best_run_id", std::ranges::min_element(grid.runs, {}, &RunResult::l2_error)->run.id},
            {"percentile_10", attainable.low},
            {"percentile_90", attainable.high},
            {"runs", grid.runs.size()},
            {"missing", grid.missing},
            {"offsets", attainable.offsets}};
  for (int verdict = 0; verdict < kVerdictCount; ++verdict)
    json[kVerdictNames[verdict]] = attainable.counts[verdict];
  json["runaway_weights"] = grid.runaway_weights;
  json["baselines"] = Json::object();
  for (int k = 0; k < kBaselineCount; ++k) {
    if (const std::optional<double>& error = grid.baselines[k])
      json["baselines"][kBaselineNames[k]] = *error;
  }
  json["local_slope"] = slope_to_json(grid.local_slope);
  return json;
}

template <class Items, class Convert>
Json list_of(const Items& items, const Convert& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace

Json configuration_to_json(const Configuration& configuration) {
  Json json{{"label", configuration.label},
            {"settings", to_json(configuration.settings)},
            {"parameters", configuration.grids.front().parameters()},
            {"slope", slope_to_json(configuration.slope)},
            {"stop_reasons", configuration.stop_reasons}};
  for (const GridSummary& grid : configuration.grids) json["grids"].push_back(grid_to_json(grid));
  return json;
}

Json overview_to_json(const Summary& summary) {
  const auto minimum_to_json = [&](const Minimum& minimum) {
    Json json = grid_to_json(*minimum.grid);
    json.erase("local_slope");
    json["parameters"] = minimum.grid->parameters();
    json["configuration"] = minimum.configuration;
    json["label"] = summary.configurations[minimum.configuration].label;
    return json;
  };
  const auto origin_to_json = [](const Origin& origin) {
    return Json{{"commit", origin.commit}, {"build", origin.build}, {"device", origin.device}};
  };
  const auto file_name = [](const std::filesystem::path& path) { return path.filename().string(); };

  Json json;
  json["format"] = kFormatVersion;
  json["minimum_attainable_error"] = list_of(summary.minima, minimum_to_json);
  json["smallest_networks"] = list_of(summary.smallest, minimum_to_json);
  json["target"] = to_json(summary.contents->plan.target);
  json["measured_on"] = measured_on(summary.contents->plan.target);
  json["common_settings"] = to_json(summary.common);
  json["runs"] = summary.contents->results.size();
  json["missing_runs"] = summary.missing_count;
  json["origins"] = list_of(summary.origins, origin_to_json);
  json["damaged_parts"] = list_of(summary.contents->damaged_parts, file_name);
  return json;
}

// An entry at a time: all of a large study's would take gigabytes as one document.
void write_summary_json(std::ostream& out, const Summary& summary) {
  const std::string overview = overview_to_json(summary).dump(1);
  out << overview.substr(0, overview.rfind("\n}"));
  const auto write_list = [&](const char* name, const auto& items, const auto& convert) {
    out << ",\n \"" << name << "\": [";
    for (const auto& item : items)
      out << (&item == items.data() ? "\n  " : ",\n  ") << convert(item).dump();
    out << "]";
  };
  write_list("configurations", summary.configurations, configuration_to_json);
  write_list("missing", summary.missing, [](const MissingRuns& missing) {
    return Json{{"label", missing.label}, {"seeds", missing.seeds}};
  });
  out << "\n}\n";
}

}  // namespace approxgap
