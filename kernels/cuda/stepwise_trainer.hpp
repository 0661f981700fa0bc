// Trains a group with several launches a step: the gradient, from cuBLAS or from a fused kernel in
// parts, and then the update. Steps are recorded as a graph and replayed; each finds its number in
// device memory, and one past a model's last changes nothing.
#pragma once

#include <optional>

#include "kernels/cuda/device/finish_step.hpp"
#include "kernels/cuda/layered_gradient.hpp"

namespace approxgap::gpu {

template <class Stream, class T>
class StepwiseTrainer final : public Trainer {
 public:
  StepwiseTrainer(typename Stream::Device& device, KernelPlan kernel, std::span<Model> models)
      : stream_(device),
        kernel_(std::move(kernel)),
        group_(stream_, kernel_.parameter_places(), models),
        gradients_(stream_.template allocate<T>(models.size() * kernel_.blocks_per_model *
                                                group_.population().parameter_stride)),
        plans_(stream_.template allocate<StepPlan<T>>(models.size())),
        outcomes_(stream_.template allocate<StepOutcome<T>>(models.size())) {
    if (kernel_.kind == KernelKind::kLayered) {
      layered_.emplace(stream_, kernel_, arguments(), group_.size());
    } else {
      stream_.compile(kernel_);
    }
    stream_.for_each(group_.size(), planner());
    one_step_ = stream_.record([this] { enqueue_step(); });
    // Within a graph, kernels follow each other more closely than between graphs.
    if (!layered_) {
      many_steps_ = stream_.record([this] {
        for (int step = 0; step < kStepsPerGraph; ++step) enqueue_step();
      });
    }
  }

  void advance(long long steps, const std::atomic<int>& /*stop*/) override {
    long long left = std::min(steps, group_.most_steps_left());
    for (; many_steps_ && left >= kStepsPerGraph; left -= kStepsPerGraph)
      stream_.replay(many_steps_);
    for (; left > 0; --left) stream_.replay(one_step_);
    group_.fetch_progress();
  }

  void fetch() override { group_.fetch_arrays(); }

 private:
  static constexpr int kStepsPerGraph = 16;

  [[nodiscard]] PlanSteps<T> planner() const {
    return {group_.population().models, plans_.get(), 1};
  }

  [[nodiscard]] FusedLaunch<T> arguments() const {
    const Population<T> population = group_.population();
    return {population,
            {gradients_.get(), population.parameter_stride, kernel_.blocks_per_model,
             kernel_.samples_per_part},
            plans_.get(),
            0};
  }

  void enqueue_step() {
    const FusedLaunch<T> launch = arguments();
    if (layered_) {
      layered_->enqueue();
    } else {
      stream_.launch_fused(kernel_, group_.size() * kernel_.blocks_per_model, launch);
    }
    const int parameters = group_.values();
    stream_.for_each(group_.size(),
                     RecordStep<T>{planner(), launch.gradients, outcomes_.get(), parameters});
    const UpdateParameters<T> update{planner(),        launch.population,
                                     launch.gradients, outcomes_.get(),
                                     group_.size(),    ceil_div(parameters, kQuad)};
    stream_.for_each(update.count(), update);
  }

  Stream stream_;
  KernelPlan kernel_;
  DeviceGroup<Stream, T> group_;
  Buffer<Stream, T> gradients_;
  Buffer<Stream, StepPlan<T>> plans_;
  Buffer<Stream, StepOutcome<T>> outcomes_;
  std::optional<LayeredGradient<Stream, T>> layered_;
  typename Stream::Graph one_step_;
  typename Stream::Graph many_steps_;
};

}  // namespace approxgap::gpu
