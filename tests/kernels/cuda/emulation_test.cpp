#include "kernels/cuda/kernel_policy.hpp"
#include "tests/emulation/emulated_backend.hpp"
#include "tests/support/backends.hpp"

namespace approxgap::testing {
namespace {

ModelState emulate(const Shape& shape, const Emulation& emulation, int steps = 4) {
  const TrainingSettings settings{.steps = steps,
                                  .batch = 300,
                                  .learning_rate = 0.01,
                                  .beta1 = 0.9,
                                  .beta2 = 0.99,
                                  .eps = 1e-15};
  std::vector<Model> models{random_model(shape, settings, 400)};
  const auto backend = make_emulated_backend(emulation);
  const auto trainer = backend->load(shape, Precision::kFp32, models);
  trainer->advance(settings.steps, 0);
  trainer->fetch();
  return models[0].state;
}

TEST(Emulation, BothLaneOrdersGiveTheSameBits) {
  std::vector<Shape> shapes = emulated_narrow_shapes();
  std::ranges::copy(emulated_tensor_shapes(), std::back_inserter(shapes));
  shapes.push_back({2, {17, 3}, Activation::kTanh});
  for (const Shape& shape : shapes) {
    const ModelState forward = emulate(shape, {});
    EXPECT_EQ(forward.progress.steps_taken, 4);
    EXPECT_TRUE(same_bits(forward, emulate(shape, {.reversed = true}))) << shape.describe();
  }
}

TEST(Emulation, EveryWayToSpreadABatchGivesTheSameBits) {
  const Shape shape{2, {64, 64}, Activation::kTanh};
  const auto plan_on = [&](int architecture, int multiprocessors) {
    return gpu::plan_kernel({architecture, multiprocessors, 227 << 10}, shape, Precision::kFp32,
                            300);
  };
  ASSERT_EQ(plan_on(90, 1).blocks_per_model, 1);
  ASSERT_EQ(plan_on(90, 132).cluster_blocks(), 5);
  ASSERT_TRUE(plan_on(80, 132).stepwise);
  ASSERT_TRUE(plan_on(90, 1).resident);
  const ModelState in_one_block = emulate(shape, {});
  for (const bool reversed : {false, true}) {
    for (const Emulation& emulation :
         {Emulation{.reversed = reversed, .shared_bytes = 48 << 10},
          {.reversed = reversed, .multiprocessors = 132},
          {.reversed = reversed, .multiprocessors = 132, .architecture = 80}})
      EXPECT_TRUE(same_bits(in_one_block, emulate(shape, emulation)));
  }
}

TEST(Emulation, LayeredProductsGiveTheSameBitsInBothLaneOrders) {
  const Shape shape{1, {230, 225}, Activation::kRelu};
  EXPECT_TRUE(same_bits(emulate(shape, {}, 1), emulate(shape, {.reversed = true}, 1)));
}

TEST(Emulation, MissingBarriersShow) {
  const Shape shape{2, {4, 4}, Activation::kSigmoid};
  EXPECT_FALSE(same_bits(emulate(shape, {.skip_barriers = true}),
                         emulate(shape, {.reversed = true, .skip_barriers = true})));
}

TEST(KernelPolicy, FollowsTheShapeAndTheKindOfGpu) {
  using enum gpu::KernelKind;
  const auto kind_on = [](const gpu::GpuTraits& traits, std::vector<int> hidden,
                          Precision precision = Precision::kFp32) {
    return gpu::plan_kernel(traits, {3, std::move(hidden)}, precision, 256).kind;
  };
  const gpu::GpuTraits hopper{90, 132, 227 << 10};
  EXPECT_EQ(kind_on(hopper, std::vector(8, 8), Precision::kFp64), kNarrow);
  EXPECT_EQ(kind_on(hopper, {12, 12}), kNarrow);
  EXPECT_EQ(kind_on(hopper, {16, 16}), kTensor);
  EXPECT_EQ(kind_on({75, 40, 64 << 10}, {16, 16}), kNarrow);
  EXPECT_EQ(kind_on(hopper, {4, 4}, Precision::kBf16Mixed), kTensor);
  EXPECT_EQ(kind_on(hopper, {17}), kTensor);
  EXPECT_EQ(kind_on(hopper, {128, 128}), kTensor);
  EXPECT_EQ(kind_on(hopper, {256, 256}), kTensor);
  EXPECT_EQ(kind_on(hopper, {256, 256}, Precision::kFp64), kLayered);
  EXPECT_EQ(kind_on(hopper, {512, 8}), kTensor);
  EXPECT_EQ(kind_on(hopper, {1024, 8}), kLayered);
  EXPECT_EQ(kind_on(hopper, std::vector(kMaxDepth, kMaxWidth), Precision::kFp64), kLayered);
  EXPECT_EQ(kind_on({75, 40, 64 << 10}, {17}), kCublas);
}

}  // namespace
}  // namespace approxgap::testing
