#include "host/store/checkpoint_file.hpp"

#include "host/store/encoding.hpp"

namespace approxgap {
namespace fs = std::filesystem;
namespace {

constexpr const char* kLossSums = ".loss_sums";

template <class Saved, class Visit>
void for_each_field(Saved& saved, const Visit& visit) {
  visit("run_id", saved.run_id);
  visit("steps_taken", saved.state.progress.steps_taken);
  visit("diverged", saved.state.progress.diverged);
  visit("converged", saved.state.progress.converged);
  visit("damping", saved.state.progress.damping);
  visit("leg", saved.journey.leg);
  visit("stages", saved.journey.stages);
  visit("earlier_steps", saved.journey.steps);
  visit("seconds", saved.journey.seconds);
  visit("stage_scale", saved.journey.stage_scale);
  visit("weight_growth", saved.journey.weight_growth);
}

template <class Saved, class Visit>
void for_each_array(Saved& saved, const Visit& visit) {
  visit(saved.run_id + ".parameters", saved.state.parameters);
  visit(saved.run_id + ".first_moments", saved.state.first_moments);
  visit(saved.run_id + ".second_moments", saved.state.second_moments);
  visit(saved.run_id + ".finished_stages", saved.journey.finished_stages);
  visit(saved.run_id + ".added_nodes", saved.journey.added_nodes);
  visit(saved.run_id + ".losses", saved.journey.losses);
  visit(saved.run_id + ".norms", saved.journey.norms);
}

}  // namespace

void write_checkpoints(const fs::path& path, const Origin& origin,
                       std::span<const Checkpoint> checkpoints) {
  Json index = header_of(origin);
  std::vector<ZipEntry> entries{{kIndex, ""}};
  for (const Checkpoint& checkpoint : checkpoints) {
    Json& entry = index["runs"].emplace_back();
    for_each_field(checkpoint,
                   [&](const char* name, const auto& field) { write_field(entry, name, field); });
    for_each_array(checkpoint, [&](const std::string& name, const auto& array) {
      entries.push_back(array_entry(name, array));
    });
    entries.push_back(
        array_entry(checkpoint.run_id + kLossSums, checkpoint.state.progress.loss_sums));
  }
  entries.front().bytes = index.dump();
  write_zip(path, entries);
}

CheckpointIndex read_checkpoint_index(const fs::path& path) {
  return decode(path, ZipReader(path).read(kIndex), [](const Json& document) {
    CheckpointIndex index{origin_of(document), {}};
    for (const Json& entry : document.at("runs")) {
      for_each_field(index.runs.emplace_back(),
                     [&](const char* name, auto& field) { read_field(entry, name, field); });
    }
    return index;
  });
}

void read_checkpoint(const fs::path& path, Checkpoint& checkpoint) {
  const ZipReader archive(path);
  for_each_array(checkpoint, [&]<class T>(const std::string& name, std::vector<T>& array) {
    array = read_array<T>(archive, name);
  });
  const std::vector<double> sums = read_array<double>(archive, checkpoint.run_id + kLossSums);
  if (sums.size() != kCurveBins) throw DamagedFile(path.string() + " is damaged");
  std::ranges::copy(sums, checkpoint.state.progress.loss_sums);
}

Checkpoint without_arrays(Checkpoint checkpoint) {
  for_each_array(checkpoint,
                 []<class Array>(const std::string& /*name*/, Array& array) { array = Array(); });
  return checkpoint;
}

}  // namespace approxgap
