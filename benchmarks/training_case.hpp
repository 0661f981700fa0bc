// One training workload: models of one shape on the two-dimensional Ackley function.
#pragma once

#include <filesystem>
#include <string>

#include "host/settings/settings.hpp"
#include "kernels/backend.hpp"

namespace approxgap::benchmarks {

struct TrainingCase {
  // From keys of a sweep, as "width=4/activation=relu/seeds=64". Throws BadInput.
  explicit TrainingCase(const std::string& text);

  [[nodiscard]] std::vector<Model> models(int count) const;

  // Multiply-adds count twice, and activations not at all.
  [[nodiscard]] double flops_per_model_step() const;

  // Writes all that a peer needs to repeat a few steps of two models, and our losses, as JSON.
  void write_for_peers(const std::filesystem::path& path, Backend& backend) const;

  Settings settings;
  int seeds = 0;
  Shape shape;
  Precision precision = Precision::kFp32;
  std::shared_ptr<const Dataset> data;
  int batch = 0;
};

}  // namespace approxgap::benchmarks
