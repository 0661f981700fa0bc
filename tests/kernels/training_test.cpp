// Every back end's training, against the scalar oracle and against itself.
#include <random>
#include <thread>

#include "kernels/cpu/cpu_backend.hpp"
#include "tests/emulation/emulated_backend.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/scalar_trainer.hpp"

namespace approxgap::testing {
namespace {

using Training = BackendTest;
APPROXGAP_ON_EVERY_BACKEND(Training);

const Shape kNarrow{2, {4, 4}, Activation::kSigmoid};
const Shape kMiddle{2, {20, 7}, Activation::kRelu};
const Shape kWide{2, {900, 2}, Activation::kRelu};

// The large eps keeps Adam from turning a gradient's rounding into a whole step.
TrainingSettings mild_settings(int batch, unsigned long long seed = 0) {
  return {.schedule = Schedule::kCosine,
          .seed = seed,
          .steps = 6,
          .batch = batch,
          .learning_rate = 0.01,
          .momentum = 0.8,
          .beta1 = 0.9,
          .beta2 = 0.99,
          .eps = 0.05,
          .weight_decay = 1e-3};
}

void expect_like_oracle(Backend& backend, const Shape& shape, Precision precision,
                        const Model& model) {
  SCOPED_TRACE(shape.describe() + ", batch " + std::to_string(model.settings.batch) +
               (precision == Precision::kFp32 ? ", fp32" : ", fp64"));
  const ModelState expected = scalar_train(shape, model);
  const ModelState found = train(backend, shape, precision, {model})[0].state;
  // Some hundreds of ulp: sums of up to 5000 terms, through up to 32 layers and 6 steps.
  const double tolerance = precision == Precision::kFp32 ? 5e-5 : 1e-13;
  EXPECT_EQ(found.progress.steps_taken, model.settings.steps);
  EXPECT_LE(relative_gap(found.progress.loss_sums, expected.progress.loss_sums), tolerance);
  EXPECT_LE(relative_gap(found.first_moments, expected.first_moments), tolerance);
  EXPECT_LE(relative_gap(found.second_moments, expected.second_moments), tolerance);
  EXPECT_LE(relative_gap(found.parameters, expected.parameters), tolerance / 10);
}

TEST_P(Training, NarrowShapesMatchTheOracle) {
  for (const Shape& shape : emulated_narrow_shapes()) {
    for (const Precision precision : {Precision::kFp32, Precision::kFp64}) {
      expect_like_oracle(backend(), shape, precision, random_model(shape, mild_settings(100), 150));
    }
  }
}

TEST_P(Training, MiddleShapesMatchTheOracle) {
  for (const Shape& shape : emulated_tensor_shapes()) {
    for (const Precision precision : {Precision::kFp32, Precision::kFp64}) {
      TrainingSettings settings = mild_settings(150);
      settings.steps = 3;
      expect_like_oracle(backend(), shape, precision, random_model(shape, settings, 200));
    }
  }
}

// On a GPU these have too many weights for shared memory, and some too many units.
TEST_P(Training, WideShapesMatchTheOracle) {
  for (const Shape& shape :
       {Shape{2, {256, 230}, Activation::kTanh}, Shape{3, {225, 260, 33}, Activation::kSine},
        Shape{2, {1000}, Activation::kRelu}, Shape{1, std::vector(7, 120), Activation::kSigmoid}}) {
    for (const Precision precision : {Precision::kFp32, Precision::kFp64}) {
      TrainingSettings settings = mild_settings(70);
      settings.steps = 2;
      expect_like_oracle(backend(), shape, precision, random_model(shape, settings, 80));
    }
  }
}

// A GPU spreads a few models over more blocks each than it does many.
TEST_P(Training, BitsDoNotDependOnTheSizeOfTheGroup) {
  const Shape shape{2, {64, 64}, Activation::kTanh};
  TrainingSettings settings = mild_settings(130);
  settings.steps = GetParam() == "gpu" ? 200 : 1;
  const Model model = random_model(shape, settings, 200);
  const ModelState alone = train(backend(), shape, Precision::kFp32, {model})[0].state;
  for (const Model& each : train(backend(), shape, Precision::kFp32, std::vector(67, model)))
    ASSERT_TRUE(same_bits(each.state, alone));
}

// A layered step takes the first batch in three parts at once, and the second in two rounds.
TEST_P(Training, LargeBatchesOfWideShapesMatchTheOracle) {
  const Shape quick_to_emulate{3, {17, 3}, Activation::kSine};
  for (const auto& [shape, batch] : {std::pair{Shape{3, {225, 230}, Activation::kSine}, 2100},
                                     {GetParam() == "gpu" ? kWide : quick_to_emulate, 34000}}) {
    TrainingSettings settings = mild_settings(batch);
    settings.steps = 1;
    expect_like_oracle(backend(), shape, Precision::kFp64,
                       random_model(shape, settings, batch + 1));
  }
}

// Rounding in fp32 now and then flips an operand's last bit, so the match is not exact; but it
// must be far closer than to unrounded arithmetic.
TEST_P(Training, MixedPrecisionsRoundTheOperandsOfProducts) {
  for (const Shape& shape :
       {kMiddle, Shape{1, {33, 16}, Activation::kSigmoid}, Shape{2, {900, 2}, Activation::kTanh},
        Shape{1, {224, 224}, Activation::kSigmoid}}) {
    for (const Precision precision : {Precision::kTf32, Precision::kBf16Mixed}) {
      TrainingSettings settings = mild_settings(130);
      settings.steps = 1;
      const Model model = random_model(shape, settings, 200);
      const std::vector<double> found =
          train(backend(), shape, precision, {model})[0].state.first_moments;
      EXPECT_LT(10 * relative_gap(
                         found, scalar_train(shape, model, operand_bits(precision)).first_moments),
                relative_gap(found, scalar_train(shape, model).first_moments))
          << shape.describe() << " " << operand_bits(precision);
    }
  }
}

// With a residual of 1/2 on one sample, a weight's gradient is one product of two operands.
TEST_P(Training, Fp32ProductsAreWithinFourUlpDownToSubnormals) {
  const Shape shape{1, {33, 16}, Activation::kSigmoid};
  for (const double lowest_bias : {-5.0, -60.0, -100.0}) {
    const std::vector<double> zeros(shape.parameter_count());
    Model model{{.optimizer = Optimizer::kSgd, .steps = 1},
                std::make_shared<Dataset>(1, std::array{0.0, -0.5}),
                {zeros, zeros, zeros, {}}};
    const std::vector<Layer> layers = shape.layers();
    std::vector<double>& parameters = model.state.parameters;
    for (int unit = 0; unit < 33; ++unit) parameters[2 * unit + 1] = lowest_bias + unit / 4.0;
    // The second layer's outputs are 1/2, and opposite weights keep the network's at 0.
    for (int unit = 0; unit < 16; ++unit) {
      const int pair = unit / 2;
      parameters[layers[2].offset + unit] =
          std::ldexp((0x1234567 + 0x23456 * pair) & ~7, -24) * (unit % 2 == 0 ? 1 : -1);
    }
    const std::vector<double> found =
        train(backend(), shape, Precision::kFp32, {model})[0].state.first_moments;
    const std::vector<double> exact = scalar_train(shape, model).first_moments;
    for (int p = layers[1].offset; p < layers[2].offset; ++p) {
      const float size = std::abs(static_cast<float>(exact[p]));
      ASSERT_NEAR(found[p], exact[p], 4.0 * (std::nextafter(size, 1e9F) - size)) << p;
    }
  }
}

TEST(CpuTraining, AnAbandonedStepLeavesNoTrace) {
  for (const Shape& shape : {kNarrow, kMiddle}) {
    const auto cpu = make_cpu_backend();
    TrainingSettings settings = mild_settings(100000);
    settings.steps = 30;
    std::vector<Model> models{random_model(shape, settings, 100000)};
    const ModelState undisturbed = train(*cpu, shape, Precision::kFp32, models)[0].state;
    const auto trainer = cpu->load(shape, Precision::kFp32, models);
    trainer->advance(settings.steps, 1);
    EXPECT_EQ(models[0].state.progress.steps_taken, 0);
    // Wherever these stops fall, the result must be the same.
    for (int attempt = 0; attempt < 5; ++attempt) {
      std::atomic<int> stop = 0;
      const std::jthread stopper([&] {
        std::this_thread::sleep_for(std::chrono::microseconds(700));
        stop = 1;
      });
      trainer->advance(settings.steps, stop);
    }
    trainer->advance(settings.steps, 0);
    trainer->fetch();
    EXPECT_TRUE(same_bits(models[0].state, undisturbed));
  }
}

TEST_P(Training, RandomWiderShapesMatchTheOracle) {
  std::mt19937 generator(1);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(generator() % most); };
  for (int trial = 0; trial < 12; ++trial) {
    Shape shape{up_to(3), {16 + up_to(24)}, static_cast<Activation>(trial % kActivationCount)};
    for (int extra = up_to(4); extra > 1; --extra) {
      shape.hidden.insert(shape.hidden.begin() + up_to(2) - 1, up_to(23));
    }
    TrainingSettings settings = mild_settings(up_to(300), trial);
    settings.optimizer = trial % 4 < 2 ? Optimizer::kSgd : Optimizer::kAdam;
    expect_like_oracle(backend(), shape, trial % 2 == 0 ? Precision::kFp32 : Precision::kFp64,
                       random_model(shape, settings, 301));
  }
}

TEST(CpuTraining, EveryWidthOfTheStraightLineKernelMatchesTheOracle) {
  for (const std::string& instruction_set : supported_instruction_sets()) {
    const auto cpu = make_cpu_backend(instruction_set);
    for (int trial = 0; trial < 48; ++trial) {
      const Shape shape{1 + trial / 16, std::vector(1 + trial % 5, 1 + trial % 8),
                        static_cast<Activation>(trial % kActivationCount)};
      const int widest = instruction_set == "avx512" || instruction_set == "neon" ? 8 : 4;
      const TrainingSettings settings = mild_settings(2 + 7 * trial, trial);
      ASSERT_EQ(cpu->choose_kernel(shape, Precision::kFp32, settings).name,
                shape.widest_layer() <= widest ? "narrow" : "tiled");
      expect_like_oracle(*cpu, shape, trial < 24 ? Precision::kFp32 : Precision::kFp64,
                         random_model(shape, settings, 400));
    }
  }
}

TEST_P(Training, TheWidestAndDeepestShapesMatchTheOracle) {
  for (const Shape& shape : {Shape{1, {kMaxWidth, 3}, Activation::kTanh},
                             Shape{3, std::vector<int>(kMaxDepth, 3), Activation::kTanh}}) {
    TrainingSettings settings = mild_settings(9);
    settings.learning_rate = 1e-4;
    expect_like_oracle(backend(), shape, Precision::kFp64, random_model(shape, settings, 20));
  }
}

TEST_P(Training, EveryBatchSizeMatchesTheOracle) {
  for (const Shape& shape : {kNarrow, kMiddle}) {
    for (const auto& [batch, nodes] : {std::pair{1, 5},
                                       {2, 2},
                                       {17, 17},
                                       {33, 40},
                                       {256, 257},
                                       {257, 1000},
                                       {700, 701},
                                       {5000, 5000}}) {
      TrainingSettings settings = mild_settings(batch);
      settings.steps = 3;
      expect_like_oracle(backend(), shape, Precision::kFp64, random_model(shape, settings, nodes));
    }
  }
}

TEST(CpuTraining, AHugeBatchKeepsItsDigitsInFp32) {
  constexpr int kNodes = 2'000'000;
  const Shape shape{1, {2}, Activation::kRelu};
  TrainingSettings settings = mild_settings(kNodes);
  settings.steps = 1;
  const Model model = random_model(shape, settings, kNodes);
  const ModelState found = train(*make_cpu_backend(), shape, Precision::kFp32, {model})[0].state;
  const ModelState expected = scalar_train(shape, model);
  EXPECT_LE(relative_gap(found.progress.loss_sums, expected.progress.loss_sums), 5e-7);
  EXPECT_LE(relative_gap(found.first_moments, expected.first_moments), 1e-6);
}

// More than a vector of models with unlike settings, of which the last but one diverges.
std::vector<Model> single_sample_models(const Shape& shape) {
  std::vector<Model> models;
  for (int seed = 0; seed < 21; ++seed) {
    TrainingSettings settings = mild_settings(1, seed);
    settings.optimizer = seed < 18 ? Optimizer::kAdam : Optimizer::kSgd;
    settings.steps = 3 + seed % 4;
    settings.beta1 -= 0.01 * seed;
    settings.learning_rate = seed == 19 ? 1e200 : 0.002 * (1 + seed % 3);
    models.push_back(random_model(shape, settings, 10 + seed));
  }
  return models;
}

void expect_lanes_like_oracle(Backend& cpu, const Shape& shape, Precision precision) {
  const std::vector<Model> models = single_sample_models(shape);
  EXPECT_EQ(cpu.choose_kernel(shape, precision, models[0].settings).name, "lanes");
  const std::vector<Model> together = train(cpu, shape, precision, models, 4);
  EXPECT_TRUE(together[19].state.progress.diverged);
  for (const int seed : {0, 7, 17, 18, 20}) {
    expect_like_oracle(cpu, shape, precision, models[seed]);
    EXPECT_TRUE(
        same_bits(together[seed].state, train(cpu, shape, precision, {models[seed]})[0].state));
  }
}

TEST(CpuTraining, SingleSamplesMatchTheOracleWhateverTheirNeighbours) {
  for (const std::string& instruction_set : supported_instruction_sets()) {
    for (const Shape& shape : {Shape{1, {1}, Activation::kTanh},
                               Shape{3, {5, 9, 2}, Activation::kSine}, kNarrow, kMiddle}) {
      for (const Precision precision : {Precision::kFp32, Precision::kFp64})
        expect_lanes_like_oracle(*make_cpu_backend(instruction_set), shape, precision);
    }
  }
}

TEST_P(Training, EveryOptimizerAndScheduleMatchesTheOracle) {
  for (const Optimizer optimizer : {Optimizer::kSgd, Optimizer::kAdam}) {
    for (const Schedule schedule :
         {Schedule::kConstant, Schedule::kCosine, Schedule::kLinear, Schedule::kExponential}) {
      TrainingSettings settings = mild_settings(20);
      settings.optimizer = optimizer;
      settings.schedule = schedule;
      settings.steps = 90;  // past the end of the first moment's bias correction
      settings.beta1 = 0.5;
      settings.warmup = 3;
      expect_like_oracle(backend(), kNarrow, Precision::kFp64, random_model(kNarrow, settings, 50));
    }
  }
}

TEST_P(Training, BitsDependOnNeitherNeighboursNorInterruptions) {
  for (const Shape& shape : {kNarrow, kMiddle, kWide}) {
    const Model model = random_model(shape, mild_settings(200, 3), 500);
    const ModelState alone = train(backend(), shape, Precision::kFp32, {model})[0].state;

    TrainingSettings other = mild_settings(210, 4);
    other.optimizer = Optimizer::kSgd;
    other.steps = 9;
    std::vector<Model> group(shape == kWide ? 3 : 37, random_model(shape, other, 333));
    group[2] = model;
    EXPECT_TRUE(same_bits(train(backend(), shape, Precision::kFp32, group, 4)[2].state, alone));

    std::vector<Model> halfway{model};
    const auto trainer = backend().load(shape, Precision::kFp32, halfway);
    trainer->advance(2, 0);
    trainer->fetch();
    EXPECT_EQ(halfway[0].state.progress.steps_taken, 2);
    EXPECT_TRUE(same_bits(train(backend(), shape, Precision::kFp32, halfway)[0].state, alone));
  }
}

// On a GPU a batch this large goes in parts, and the update is a kernel of its own.
TEST_P(Training, InPartsAModelWithMomentumStopsBeforeItsNeighbour) {
  TrainingSettings settings = mild_settings(17000);
  settings.optimizer = Optimizer::kSgd;
  settings.schedule = Schedule::kConstant;
  settings.steps = 2;
  std::vector<Model> group(2, random_model(kNarrow, settings, 17001));
  group[1].settings.steps = 3;
  EXPECT_LE(relative_gap(train(backend(), kNarrow, Precision::kFp64, group)[0].state.parameters,
                         scalar_train(kNarrow, group[0]).parameters),
            1e-14);
}

TEST_P(Training, ARunThatDivergesStopsAndLeavesItsNeighboursAlone) {
  for (const Shape& shape : {kNarrow, kMiddle, kWide}) {
    TrainingSettings settings = mild_settings(64);
    settings.optimizer = Optimizer::kSgd;
    settings.steps = 20;
    const Model sound = random_model(shape, settings, 100);
    Model wild = sound;
    wild.settings.learning_rate = 1e9;
    const std::vector<Model> group =
        train(backend(), shape, Precision::kFp32, {sound, wild, sound});
    EXPECT_TRUE(group[1].state.progress.diverged);
    EXPECT_LT(group[1].state.progress.steps_taken, 10);
    EXPECT_TRUE(
        same_bits(group[1].state, train(backend(), shape, Precision::kFp32, {wild}, 1)[0].state));
    const ModelState alone = train(backend(), shape, Precision::kFp32, {sound})[0].state;
    EXPECT_TRUE(same_bits(group[0].state, alone));
    EXPECT_TRUE(same_bits(group[2].state, alone));
  }
}

}  // namespace
}  // namespace approxgap::testing
