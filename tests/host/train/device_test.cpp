#include "host/train/device.hpp"

#include <gmock/gmock.h>

#include "host/common/bad_input.hpp"
#include "host/train/device_pool.hpp"
#include "host/train/initialise.hpp"
#include "host/train/trial_data.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "tests/emulation/emulated_backend.hpp"

namespace approxgap::testing {
namespace {

using ::testing::ElementsAre;

TEST(Device, RanksTakeTheVisibleGpusInTurn) {
  EXPECT_THAT(choose_gpus("auto", 4, 6), ElementsAre(2));
  EXPECT_THAT(choose_gpus("cuda", 1, 3), ElementsAre(0))
      << "Slurm has given this rank one of its own";
  EXPECT_THAT(choose_gpus("cuda", 0, 3), ElementsAre(0));
  EXPECT_THAT(choose_gpus("cuda:1", 4, 3), ElementsAre(1));
  EXPECT_THAT(choose_gpus("cuda:all", 3, 1), ElementsAre(0, 1, 2));
}

std::unique_ptr<Backend> pool_of_two(std::unique_ptr<Backend> first,
                                     std::unique_ptr<Backend> second) {
  std::vector<std::unique_ptr<Backend>> devices;
  devices.push_back(std::move(first));
  devices.push_back(std::move(second));
  return pool_of(std::move(devices));
}

// The second device multiplies a little wrongly, which shows where each group went.
TEST(Device, APoolGivesAGroupToItsLeastBusyDevice) {
  const auto pool =
      pool_of_two(make_emulated_backend({}), make_emulated_backend({.product_error = 1e-3}));
  const Shape shape{1, {21, 19}, Activation::kTanh};
  std::vector<Model> models(
      4, {{.optimizer = Optimizer::kSgd, .steps = 1, .batch = 8, .learning_rate = 0.1},
          trial_data(1, 8),
          initial_state(shape, {})});
  const auto train = [&](Backend& backend, std::size_t k) {
    auto trainer = backend.load(shape, Precision::kFp64, {&models[k], 1});
    trainer->advance(1, 0);
    trainer->fetch();
    return trainer;
  };
  train(*make_emulated_backend({}), 0);
  auto first = train(*pool, 1);
  const auto second = train(*pool, 2);
  first.reset();
  train(*pool, 3);
  EXPECT_EQ(models[1].state.parameters, models[0].state.parameters);
  EXPECT_NE(models[2].state.parameters, models[0].state.parameters);
  EXPECT_EQ(models[3].state.parameters, models[0].state.parameters);
  EXPECT_EQ(pool->concurrent_groups(), 2 * make_emulated_backend({})->concurrent_groups());
}

TEST(Device, APoolOfUnlikeDevicesIsRefused) {
  EXPECT_THROW(pool_of_two(make_cpu_backend(), make_emulated_backend({})), BadInput);
}

}  // namespace
}  // namespace approxgap::testing
