#include "tests/support/backends.hpp"

#include <cstring>
#include <random>

#include "host/train/disk_kernel_cache.hpp"
#include "host/train/initialise.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "tests/emulation/emulated_backend.hpp"

namespace approxgap::testing {

std::vector<std::string> backend_names() {
  std::vector<std::string> names = supported_instruction_sets();
  names.insert(names.end(), {"emulated", "emulated_reversed", "gpu"});
  return names;
}

void BackendTest::SetUp() {
  const std::string& name = GetParam();
  if (name.starts_with("emulated")) {
    backend_ = make_emulated_backend(
        name == "emulated" ? Emulation{} : Emulation{.reversed = true, .multiprocessors = 132});
  } else if (name != "gpu") {
    backend_ = make_cpu_backend(name);
  } else {
    try {
      backend_ = make_cuda_backend(0, DiskKernelCache::for_user());
    } catch (const NoGpu& reason) {
      ASSERT_EQ(std::getenv("APPROXGAP_REQUIRE_GPU"), nullptr) << reason.what();
      GTEST_SKIP() << reason.what();
    }
  }
}

std::shared_ptr<const Dataset> random_dataset(int inputs, int count) {
  std::mt19937 generator(count);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<double> columns(static_cast<std::size_t>(inputs + 1) * count);
  for (int node = 0; node < count; ++node) {
    double phase = 0.5;
    for (int axis = 0; axis < inputs; ++axis)
      phase += (axis + 2) * (columns[axis * count + node] = uniform(generator));
    columns[inputs * count + node] = std::sin(phase);
  }
  return std::make_shared<Dataset>(inputs, columns);
}

Model random_model(const Shape& shape, const TrainingSettings& settings, int node_count) {
  return {settings, random_dataset(shape.inputs, node_count),
          initial_state(shape, {.scale = 0.5, .seed = settings.seed, .format = settings.format})};
}

std::vector<Model> train(Backend& backend, const Shape& shape, Precision precision,
                         std::vector<Model> models, long long stretch) {
  const auto trainer = backend.load(shape, precision, models);
  const auto unfinished = [](const Model& model) {
    return steps_left(model.settings, model.state.progress) > 0;
  };
  while (std::ranges::any_of(models, unfinished)) trainer->advance(stretch, 0);
  trainer->fetch();
  return models;
}

double relative_gap(std::span<const double> found, std::span<const double> expected) {
  double gap = 0;
  double scale = std::numeric_limits<double>::min();
  for (std::size_t k = 0; k < expected.size(); ++k) {
    if (found.size() != expected.size() || std::isnan(found[k] - expected[k])) return std::nan("");
    gap = std::max(gap, std::abs(found[k] - expected[k]));
    scale = std::max(scale, std::abs(expected[k]));
  }
  return gap / scale;
}

bool same_bits(const ModelState& a, const ModelState& b) {
  const auto same = [](std::span<const double> x, std::span<const double> y) {
    return x.size() == y.size() && std::memcmp(x.data(), y.data(), x.size_bytes()) == 0;
  };
  return same(a.parameters, b.parameters) && same(a.first_moments, b.first_moments) &&
         same(a.second_moments, b.second_moments) &&
         same(a.progress.loss_sums, b.progress.loss_sums) &&
         a.progress.steps_taken == b.progress.steps_taken &&
         a.progress.diverged == b.progress.diverged;
}

}  // namespace approxgap::testing
