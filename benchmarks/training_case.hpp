// One training workload: models of one shape on one grid.
#pragma once

#include <filesystem>
#include <string>

#include "host/measure/meter.hpp"

namespace approxgap::benchmarks {

struct TrainingCase {
  // From keys of a sweep, as "width=4/activation=relu/seeds=64". Throws BadInput.
  explicit TrainingCase(const std::string& text,
                        const std::string& target_keys = "name = 'ackley'");

  [[nodiscard]] std::vector<Model> models(int count) const;

  // Multiply-adds count twice, and activations not at all.
  [[nodiscard]] double flops_per_model_step() const;

  // Writes all that a peer needs to repeat a few steps of some models, and our losses, as JSON.
  void write_for_peers(const std::filesystem::path& path, Backend& backend, int count) const;

  std::unique_ptr<Target> target;
  std::unique_ptr<Meter> meter;
  Settings settings;
  int seeds = 0;
  Shape shape;
  Precision precision = Precision::kFp32;
  std::shared_ptr<const Dataset> data;
  int batch = 0;
};

constexpr const char* kDivergedMessage = "a model diverged, and so did no work";

inline bool any_diverged(std::span<const Model> models) {
  return std::ranges::any_of(models,
                             [](const Model& model) { return model.state.progress.diverged; });
}

}  // namespace approxgap::benchmarks
