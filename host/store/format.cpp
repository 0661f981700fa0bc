#include "host/store/format.hpp"

#include <fmt/format.h>

#include <limits>

#include "host/common/bad_input.hpp"
#include "host/common/build_info.hpp"
#include "host/common/files.hpp"
#include "host/store/json_values.hpp"

namespace approxgap {
namespace fs = std::filesystem;
namespace {

constexpr const char* kIndex = "index.json";
constexpr const char* kCurve = ".curve";
constexpr const char* kNetwork = ".network";
constexpr const char* kState = ".state";

ZipEntry entry_of(std::string name, std::initializer_list<std::span<const double>> arrays) {
  ZipEntry entry{std::move(name), ""};
  for (const std::span<const double> values : arrays) append_doubles(entry.bytes, values);
  return entry;
}

// Checks the version, and turns anything missing or mistyped into DamagedFile.
template <class Decode>
auto decode(const fs::path& path, const std::string& text, const Decode& decode_document) {
  try {
    const Json document = Json::parse(text);
    if (const int version = document.at("format"); version > kFormatVersion) {
      throw BadInput(fmt::format("{} has format {}, but this release reads up to {}: upgrade",
                                 path.string(), version, kFormatVersion));
    }
    return decode_document(document);
  } catch (const Json::exception& error) {
    throw DamagedFile(fmt::format("{} is damaged: {}", path.string(), error.what()));
  }
}

Json header_of(const Origin& origin) {
  return {{"format", kFormatVersion},
          {"commit", origin.commit},
          {"build", origin.build},
          {"device", origin.device}};
}

Origin origin_of(const Json& document) {
  return {document.at("commit"), document.at("build"), document.at("device")};
}

// Runs are stored in groups that share their settings.
class Groups {
 public:
  // The list `member` of the run's group.
  Json& list_for(const Run& run, const char* member) {
    const auto [entry, is_new] = places_.try_emplace(run.settings.get(), groups_.size());
    if (is_new) groups_.push_back({{"settings", to_json(*run.settings)}});
    return groups_[entry->second][member];
  }

  Json take() && { return std::move(groups_); }

 private:
  std::map<const Settings*, std::size_t> places_;
  Json groups_ = Json::array();
};

RunResult result_from_json(const Json& entry, const std::shared_ptr<const Settings>& settings) {
  RunResult result;
  result.run = {entry.at("run_id"), settings, entry.at("seed")};
  result.kernel = entry.at("kernel");
  for_each_measure(result, [&]<class T>(const char* name, T& field) {
    if constexpr (std::is_same_v<T, double>) {
      field = std::numeric_limits<double>::infinity();  // which JSON stores as null
      if (entry.at(name).is_null()) return;
    }
    entry.at(name).get_to(field);
  });
  return result;
}

}  // namespace

Origin Origin::of_this_build(const std::string& device) {
  return {kBuild.commit, kBuild.id, device};
}

void write_plan(const fs::path& path, const Study& study) {
  Groups groups;
  for (const Run& run : study.runs) groups.list_for(run, "seeds").push_back(run.seed);
  const Json plan{{"format", kFormatVersion},
                  {"target", to_json(study.target)},
                  {"groups", std::move(groups).take()}};
  publish_text(path, plan.dump() + "\n");
}

Study read_plan(const fs::path& path) {
  return decode(path, read_file(path, std::size_t{1} << 30), [](const Json& plan) {
    Study study{settings_from_json(plan.at("target")), {}, {}};
    for (const Json& group : plan.at("groups")) {
      std::ranges::move(
          make_runs(study.target, settings_from_json(group.at("settings")), group.at("seeds")),
          std::back_inserter(study.runs));
    }
    return study;
  });
}

void write_part(const fs::path& path, const Origin& origin, const Settings& target,
                std::span<const FinishedRun> runs) {
  Groups groups;
  std::vector<ZipEntry> entries{{kIndex, ""}};
  for (const FinishedRun& finished : runs) {
    const RunResult& result = finished.result;
    Json entry{{"run_id", result.run.id}, {"seed", result.run.seed}, {"kernel", result.kernel}};
    for_each_measure(result, [&](const char* name, const auto& field) { entry[name] = field; });
    groups.list_for(result.run, "runs").push_back(std::move(entry));

    entries.push_back(entry_of(result.run.id + kCurve, {finished.curve}));
    entries.push_back(entry_of(result.run.id + kNetwork, {finished.parameters}));
  }
  Json index = header_of(origin);
  index["target"] = to_json(target);
  index["groups"] = std::move(groups).take();
  entries.front().bytes = index.dump();
  write_zip(path, entries);
}

PartContents read_part(const fs::path& path) {
  return decode(path, ZipReader(path).read(kIndex), [&](const Json& index) {
    const auto part = std::make_shared<const StoredPart>(StoredPart{path, origin_of(index)});
    PartContents contents{settings_from_json(index.at("target")), {}};
    for (const Json& group : index.at("groups")) {
      const auto settings =
          std::make_shared<const Settings>(settings_from_json(group.at("settings")));
      for (const Json& entry : group.at("runs")) {
        contents.results.emplace_back(result_from_json(entry, settings)).part = part;
      }
    }
    return contents;
  });
}

std::vector<double> ArrayReader::read(const RunResult& result, const std::string& entry,
                                      long long count) {
  constexpr std::size_t kMostOpenParts = 256;
  const fs::path& path = result.part->path;
  if (open_parts_.size() > kMostOpenParts) open_parts_.clear();
  std::vector<double> values =
      to_doubles(open_parts_.try_emplace(path, path).first->second.read(entry));
  if (std::ssize(values) != count) {
    throw DamagedFile(fmt::format("{} is damaged: {} has the wrong size", path.string(), entry));
  }
  return values;
}

RunCurve ArrayReader::curve(const RunResult& result) {
  RunCurve curve{};
  std::ranges::copy(read(result, result.run.id + kCurve, kCurveBins), curve.begin());
  return curve;
}

std::vector<double> ArrayReader::parameters(const RunResult& result) {
  return read(result, result.run.id + kNetwork, result.parameters);
}

void write_checkpoints(const fs::path& path, const Origin& origin,
                       std::span<const Checkpoint> checkpoints) {
  Json index = header_of(origin);
  std::vector<ZipEntry> entries{{kIndex, ""}};
  for (const auto& [run_id, state, seconds] : checkpoints) {
    index["runs"].push_back({{"run_id", run_id},
                             {"steps_taken", state.progress.steps_taken},
                             {"diverged", state.progress.diverged},
                             {"seconds", seconds}});
    entries.push_back(entry_of(run_id + kState, {state.parameters, state.first_moments,
                                                 state.second_moments, state.progress.loss_sums}));
  }
  entries.front().bytes = index.dump();
  write_zip(path, entries);
}

CheckpointIndex read_checkpoint_index(const fs::path& path) {
  return decode(path, ZipReader(path).read(kIndex), [](const Json& document) {
    CheckpointIndex index{origin_of(document), {}};
    for (const Json& entry : document.at("runs")) {
      Checkpoint& checkpoint = index.runs.emplace_back();
      checkpoint.run_id = entry.at("run_id");
      checkpoint.state.progress.steps_taken = entry.at("steps_taken");
      checkpoint.state.progress.diverged = entry.at("diverged");
      checkpoint.seconds = entry.at("seconds");
    }
    return index;
  });
}

void read_checkpoint(const fs::path& path, Checkpoint& checkpoint) {
  ModelState& state = checkpoint.state;
  const std::vector<double> values = to_doubles(ZipReader(path).read(checkpoint.run_id + kState));
  const std::ptrdiff_t count = (std::ssize(values) - kCurveBins) / 3;
  if (count <= 0) throw DamagedFile(path.string() + " is damaged");
  auto next = values.begin();
  for (std::vector<double>* array :
       {&state.parameters, &state.first_moments, &state.second_moments}) {
    array->assign(next, next + count);
    next += count;
  }
  std::copy_n(next, kCurveBins, state.progress.loss_sums);
}

}  // namespace approxgap
