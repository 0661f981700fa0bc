// Launches a fused kernel with a block or a cluster for each model, for thousands of steps at a
// time.
#pragma once

#include "kernels/cuda/device/plan_steps.hpp"
#include "kernels/cuda/device_group.hpp"
#include "kernels/cuda/kernel_policy.hpp"

namespace approxgap::gpu {

template <class Stream, class T>
class FusedTrainer final : public Trainer {
 public:
  FusedTrainer(typename Stream::Device& device, KernelPlan kernel, std::span<Model> models)
      : stream_(device),
        kernel_(std::move(kernel)),
        group_(stream_, kernel_.parameter_places(), models),
        gradients_(stream_.template allocate<T>(models.size() * kernel_.blocks_per_model *
                                                group_.population().parameter_stride)),
        plans_(stream_.template allocate<StepPlan<T>>(models.size() * (kStepsPerLaunch + 1))) {
    stream_.compile(kernel_);
  }

  void advance(long long steps, const std::atomic<int>& /*stop*/) override {
    const Population<T> population = group_.population();
    const int blocks = kernel_.blocks_per_model;
    for (long long left = std::min(steps, group_.most_steps_left()); left > 0;
         left -= kStepsPerLaunch) {
      const FusedLaunch<T> launch{.population = population,
                                  .gradients = {gradients_.get(), population.parameter_stride,
                                                blocks, kernel_.batch_layout() / blocks},
                                  .plans = plans_.get(),
                                  .steps = static_cast<int>(std::min(left, kStepsPerLaunch))};
      stream_.for_each(
          group_.size() * (launch.steps + 1LL),
          PlanSteps<T>{population.models, plans_.get(), launch.steps + 1, group_.size()});
      stream_.launch_fused(kernel_, group_.size() * blocks, launch);
    }
    group_.fetch_progress();
  }

  void fetch() override { group_.fetch_arrays(); }

 private:
  static constexpr long long kStepsPerLaunch = 4096;

  Stream stream_;
  KernelPlan kernel_;
  DeviceGroup<Stream, T> group_;
  Buffer<Stream, T> gradients_;
  Buffer<Stream, StepPlan<T>> plans_;
};

}  // namespace approxgap::gpu
