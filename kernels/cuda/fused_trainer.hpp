// Launches the fused kernel on a group of narrow models.
#pragma once

#include "kernels/cuda/device/plan_steps.hpp"
#include "kernels/cuda/device_group.hpp"
#include "kernels/cuda/kernel_policy.hpp"

namespace approxgap::gpu {

template <class Stream, class T>
class FusedTrainer final : public Trainer {
 public:
  FusedTrainer(typename Stream::Device& device, const Shape& shape, std::span<Model> models)
      : stream_(device),
        shape_(shape),
        threads_(fused_threads<T>(shape, models.front().settings.batch)),
        group_(stream_, shape, models),
        plans_(stream_.template allocate<StepPlan<T>>(models.size() * (kStepsPerLaunch + 1))) {}

  void advance(long long steps) override {
    for (long long left = std::min(steps, group_.most_steps_left()); left > 0;
         left -= kStepsPerLaunch) {
      const FusedLaunch<T> launch{.population = group_.population(),
                                  .plans = plans_.get(),
                                  .steps = static_cast<int>(std::min(left, kStepsPerLaunch))};
      stream_.for_each(group_.size() * (launch.steps + 1LL),
                       PlanSteps<T>{launch.population.models, plans_.get(), launch.steps + 1});
      stream_.launch_fused(shape_, group_.size(), threads_, launch);
    }
    group_.fetch_progress();
  }

  void fetch() override { group_.fetch_arrays(); }

 private:
  static constexpr long long kStepsPerLaunch = 4096;

  Stream stream_;
  Shape shape_;
  int threads_;
  DeviceGroup<Stream, T> group_;
  Buffer<Stream, StepPlan<T>> plans_;
};

}  // namespace approxgap::gpu
