#include "host/paper/experiment.hpp"

#include <fmt/format.h>

#include <set>

#include "host/common/files.hpp"
#include "host/common/text.hpp"
#include "host/measure/refinement.hpp"
#include "host/store/format.hpp"
#include "host/study/shipped_studies.hpp"
#include "host/study/study_file.hpp"

namespace approxgap::paper {
namespace fs = std::filesystem;
namespace {

void replace_study(Experiments& experiments, const fs::path& file) {
  const std::string name = file.stem();
  const auto shipped = experiments.find(name);
  if (shipped == experiments.end()) {
    std::vector<std::string> names;
    for (const auto& entry : experiments) names.push_back(entry.first);
    throw BadInput(fmt::format("{} is none of the paper's studies; the nearest is {}.toml",
                               file.string(), nearest_choice(name, names)));
  }
  Experiment own(name, read_file(file, kMaxStudyBytes), file.string());
  if (own.study().target != shipped->second.study().target) {
    throw BadInput(fmt::format(
        "{}: the claims are about {}, so [target] must stay; for another, use 'approxgap run'",
        file.string(), describe_target(shipped->second.study().target)));
  }
  shipped->second = std::move(own);
}

}  // namespace

const char* name_of(Training training) {
  return training == Training::kPapers ? "SGD" : "best optimiser";
}

Selection trained_by(Training training, const Selection& also) {
  return [=](const RunResult& result) {
    const bool is_sgd = result.run.settings->text("optimizer") == "sgd";
    return is_sgd == (training == Training::kPapers) && (!also || also(result));
  };
}

Selection with(const char* key, long long value) {
  return [=](const RunResult& result) { return result.run.settings->integer(key) == value; };
}

Experiment::Experiment(std::string name, std::string text, const std::string& file_name)
    : name_(std::move(name)), text_(std::move(text)), study_(parse_study(text_, file_name)) {}

void Experiment::take_results(const FolderContents& contents) {
  std::set<std::string_view> wanted;
  for (const Run& run : study_.runs) wanted.insert(run.id);
  contents_ = std::make_unique<FolderContents>(contents);
  std::erase_if(contents_->results,
                [&](const RunResult& result) { return !wanted.contains(result.run.id); });
  summary_ = summarise(*contents_, target().domain());
}

std::vector<const GridSummary*> Experiment::best_first(const Selection& selection) const {
  std::vector<const GridSummary*> grids;
  for (const Configuration& configuration : summary_.configurations) {
    for (const GridSummary& grid : configuration.grids) {
      if (selection(grid.runs.front())) grids.push_back(&grid);
    }
  }
  std::ranges::stable_sort(grids, {},
                           [](const GridSummary* grid) { return grid->attainable.error(); });
  return grids;
}

Curve Experiment::error_against(const char* key, std::string name,
                                const Selection& selection) const {
  std::map<double, const Attainable*> lowest;
  for (const GridSummary* grid : best_first(selection)) {
    const Value& value = grid->runs.front().run.settings->at(key);
    const auto* whole = std::get_if<long long>(&value);
    lowest.try_emplace(whole != nullptr ? static_cast<double>(*whole) : std::get<double>(value),
                       &grid->attainable);
  }
  Curve curve{std::move(name), {}};
  for (const auto& [x, found] : lowest)
    curve.points.push_back({x, found->error(), found->low, found->high});
  return curve;
}

Reading Experiment::lowest_attainable(const Selection& selection) const {
  const std::vector<const GridSummary*> grids = best_first(selection);
  if (grids.empty()) return {};
  const Attainable& found = grids.front()->attainable;
  return {found.error(), std::max(found.high - found.error(), found.error() - found.low)};
}

Reading Experiment::slope_in_dx(const Selection& selection) const {
  Reading slope;
  double lowest = kInfinity;
  for (const Configuration& configuration : summary_.configurations) {
    if (!configuration.slope || !selection(configuration.grids.front().runs.front())) continue;
    double mean = 0;
    for (const GridSummary& grid : configuration.grids)
      mean += std::log(grid.attainable.error()) / static_cast<double>(configuration.grids.size());
    if (mean >= lowest) continue;
    lowest = mean;
    slope = {configuration.slope->value, configuration.slope->half_width.value_or(kInfinity)};
  }
  return slope;
}

const RunResult* Experiment::best_run(const Selection& selection) const {
  const RunResult* best = nullptr;
  for (const RunResult& result : contents_->results) {
    if (selection(result) && std::isfinite(result.l2_error) &&
        (best == nullptr || result.l2_error < best->l2_error))
      best = &result;
  }
  return best;
}

Reading Experiment::lowest_error(const Selection& selection) const {
  const RunResult* const best = best_run(selection);
  return best == nullptr ? Reading{} : Reading{best->l2_error, best->l2_uncertainty};
}

Network Experiment::network_of(const RunResult& run) const {
  return stored_network(run, target().domain().box.dimensions);
}

Experiments load_experiments(bool quick, const fs::path& own_folder) {
  Experiments experiments;
  for (const auto& [name, text] : shipped_studies()) {
    const fs::path path(name);
    if (path.parent_path() == (quick ? "paper/quick" : "paper"))
      experiments.try_emplace(path.stem(), path.stem(), std::string(text), path.string());
  }
  if (own_folder.empty()) return experiments;
  if (!fs::is_directory(own_folder))
    throw BadInput(fmt::format("--studies {} is not a folder", own_folder.string()));
  bool found = false;
  for (const fs::path& file : fs::directory_iterator(own_folder)) {
    if (lower_case(file.extension().string()) != ".toml" ||
        file.filename().string().starts_with('.'))
      continue;
    replace_study(experiments, file);
    found = true;
  }
  if (!found) throw BadInput(fmt::format("--studies {} has no .toml file", own_folder.string()));
  return experiments;
}

}  // namespace approxgap::paper
