#include "host/train/checked_backend.hpp"

#include <gmock/gmock.h>

#include "host/run/job.hpp"
#include "host/study/study_file.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "tests/emulation/emulated_backend.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/test_files.hpp"

namespace approxgap::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// Each kind of kernel, with groups that mix grids, rates and optimisers.
constexpr const char* kStudy = R"(
target = {name = "ackley"}
[[sweep]]
dx = [0.5, 0.2]
layers = [[4, 4], [17, 3]]
optimizer = ["sgd", "adam"]
learning_rate = [1e-3, 1e-2]
precision = "fp64"
eps = 1e-3
steps = 5
seeds = 2
baselines = false
[[sweep]]
dx = 0.4
layers = [[4, 4]]
optimizer = "lm"
sampling = ["staggered", "adaptive"]
stages = 2
adam_steps = 2
eps = 1e-3
steps = 3
seeds = 2
baselines = false
)";

void run_in(const ResultsFolder& folder, Backend& backend) {
  do_job(parse_study(kStudy, "s"), backend,
         {.out = folder.path(), .checkpoint_seconds = 0, .log = nullptr});
}

using WholeStudy = BackendTest;
APPROXGAP_ON_EVERY_BACKEND(WholeStudy);

TEST_P(WholeStudy, AgreesWithTheCpu) {
  const ScratchFolder scratch;
  run_in(ResultsFolder(scratch / "cpu"), *make_cpu_backend());
  run_in(ResultsFolder(scratch / "other"), *checked_against_cpu(take_backend()));
  const std::vector<RunResult> expected = ResultsFolder(scratch / "cpu").read().results;
  const std::vector<RunResult> found = ResultsFolder(scratch / "other").read().results;
  ASSERT_EQ(found.size(), 36);
  for (std::size_t k = 0; k < found.size(); ++k) {
    EXPECT_EQ(found[k].run.id, expected[k].run.id);
    const bool is_lm = found[k].run.settings->text("optimizer") == "lm";
    EXPECT_NEAR(found[k].grid_mse / expected[k].grid_mse, 1, is_lm ? 1e-9 : 1e-12);
    EXPECT_NEAR(found[k].l2_error / expected[k].l2_error, 1, 1e-9);
  }
}

using SelfCheck = BackendTest;
APPROXGAP_ON_EVERY_BACKEND(SelfCheck);

TEST_P(SelfCheck, PassesSoundKernels) {
  const auto checked = checked_against_cpu(take_backend());
  std::vector<Shape> shapes = emulated_narrow_shapes();
  shapes.push_back({2, {64, 64}, Activation::kTanh});
  shapes.push_back({2, {900, 2}, Activation::kRelu});
  shapes.push_back({1, std::vector(kMaxDepth, 6), Activation::kSigmoid});
  for (const Shape& shape : shapes) {
    for (const Precision precision : {Precision::kFp32, Precision::kFp64, Precision::kBf16Mixed}) {
      std::vector<Model> models{random_model(shape, {.steps = 1, .batch = 70}, 70)};
      EXPECT_NO_THROW(checked->load(shape, precision, models));
    }
    EXPECT_NO_THROW(checked->trace(shape, {}));
  }
}

TEST_P(SelfCheck, PassesSoundKernelsOfLmAndOfEmulatedPrecisions) {
  const auto checked = checked_against_cpu(take_backend());
  const Shape shape{2, {9, 5}, Activation::kTanh};
  for (const Optimizer optimizer : {Optimizer::kAdam, Optimizer::kLm}) {
    for (const NumberFormat format : {NumberFormat{4, 2}, {40, 11}, {}}) {
      std::vector<Model> models{random_model(
          shape, {.optimizer = optimizer, .steps = 1, .batch = 70, .format = format}, 70)};
      EXPECT_NO_THROW(checked->load(shape, Precision::kEmulated, models));
    }
  }
}

TEST(SelfCheckOfFaults, StopsTheStudyAndStoresNothingFromTheFaultyKernel) {
  for (const double error : {1e-6, std::nan("")}) {
    const ScratchFolder scratch;
    const ResultsFolder folder(scratch / "out");
    const auto faulty = checked_against_cpu(make_emulated_backend({.product_error = error}));
    EXPECT_THAT(
        [&] { run_in(folder, *faulty); },
        ThrowsMessage<std::runtime_error>(HasSubstr("self-check failed: the cublas kernel (2-")));
    for (const RunResult& result : folder.read().results)
      EXPECT_THAT(result.kernel, HasSubstr("fused"));
  }
}

TEST(SelfCheckOfFaults, CatchesARaceAndTf32) {
  const auto trial = [](const Shape& shape, const Emulation& fault) {
    std::vector<Model> models{random_model(shape, {.steps = 1, .batch = 256}, 256)};
    checked_against_cpu(make_emulated_backend(fault))->load(shape, Precision::kFp32, models);
  };
  EXPECT_THAT(
      [&] {
        trial({2, {4, 4}}, {.skip_barriers = true});
      },
      ThrowsMessage<std::runtime_error>(HasSubstr("fused kernel")));
  EXPECT_THAT(
      [&] {
        trial({2, {32, 5}}, {.product_error = 0x1p-11});
      },
      ThrowsMessage<std::runtime_error>(HasSubstr("cublas kernel")));
}

}  // namespace
}  // namespace approxgap::testing
