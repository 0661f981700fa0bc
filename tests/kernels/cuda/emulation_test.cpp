#include "tests/emulation/emulated_backend.hpp"
#include "tests/support/backends.hpp"

namespace approxgap::testing {
namespace {

ModelState emulate(const Shape& shape, const Emulation& emulation) {
  const TrainingSettings settings{
      .steps = 4, .batch = 300, .learning_rate = 0.01, .beta1 = 0.9, .beta2 = 0.99, .eps = 1e-15};
  std::vector<Model> models{random_model(shape, settings, 400)};
  const auto backend = make_emulated_backend(emulation);
  const auto trainer = backend->load(shape, Precision::kFp32, models);
  trainer->advance(settings.steps);
  trainer->fetch();
  return models[0].state;
}

TEST(Emulation, BothLaneOrdersGiveTheSameBits) {
  std::vector<Shape> shapes = emulated_fused_shapes();
  shapes.push_back({2, {17, 3}, Activation::kTanh});
  for (const Shape& shape : shapes) {
    const ModelState forward = emulate(shape, {});
    EXPECT_EQ(forward.progress.steps_taken, 4);
    EXPECT_TRUE(same_bits(forward, emulate(shape, {.reversed = true}))) << shape.describe();
  }
}

TEST(Emulation, MissingBarriersShow) {
  const Shape shape{2, {4, 4}, Activation::kSigmoid};
  EXPECT_FALSE(same_bits(emulate(shape, {.skip_barriers = true}),
                         emulate(shape, {.reversed = true, .skip_barriers = true})));
}

TEST(Emulation, NarrowShapesTakeTheFusedKernelAndOthersCublas) {
  const auto backend = make_emulated_backend({});
  const auto kernel_for = [&](std::vector<int> hidden) {
    return backend->choose_kernel({3, std::move(hidden)}, Precision::kFp64, 256).name;
  };
  EXPECT_EQ(kernel_for(std::vector(8, 8)), "fused");
  EXPECT_EQ(kernel_for({16, 16}), "fused");
  EXPECT_EQ(kernel_for({17}), "cublas");
  EXPECT_EQ(kernel_for(std::vector(32, 4)), "cublas");
}

}  // namespace
}  // namespace approxgap::testing
