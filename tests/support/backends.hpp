// One set of tests for every back end.
#pragma once

#include <gtest/gtest.h>

#include "kernels/backend.hpp"

namespace approxgap::testing {

// Each instruction set of this processor, "emulated" in both lane orders, and "gpu".
std::vector<std::string> backend_names();

// Skips "gpu" where there is none, unless APPROXGAP_REQUIRE_GPU is set.
class BackendTest : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  Backend& backend() { return *backend_; }
  std::unique_ptr<Backend> take_backend() { return std::move(backend_); }

 private:
  std::unique_ptr<Backend> backend_;
};

#define APPROXGAP_ON_EVERY_BACKEND(suite)                                                         \
  INSTANTIATE_TEST_SUITE_P(On, suite, ::testing::ValuesIn(::approxgap::testing::backend_names()), \
                           [](const auto& instance) { return instance.param; })

// A smooth function at random points of [-1, 1] along each axis.
std::shared_ptr<const Dataset> random_dataset(int inputs, int count);

Model random_model(const Shape& shape, const TrainingSettings& settings, int node_count);

// The models after all their steps, taken `stretch` at a time.
std::vector<Model> train(Backend& backend, const Shape& shape, Precision precision,
                         std::vector<Model> models, long long stretch = 1'000'000);

// The largest difference over the largest expected value. NaN if either has one.
double relative_gap(std::span<const double> found, std::span<const double> expected);

bool same_bits(const ModelState& a, const ModelState& b);

}  // namespace approxgap::testing
