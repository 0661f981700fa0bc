// Trains a group with several launches a step: the gradient, layer by layer or from a fused kernel
// in parts, and then the update. Steps are recorded as a graph and replayed; each finds its number
// in device memory, and one past a model's last changes nothing.
#pragma once

#include <optional>

#include "kernels/cuda/device/finish_step.hpp"
#include "kernels/cuda/device/plan_steps.hpp"
#include "kernels/cuda/kernel_policy.hpp"
#include "kernels/cuda/layered_step.hpp"

namespace approxgap::gpu {

template <class Stream, class T>
class StepwiseTrainer final : public Trainer {
 public:
  StepwiseTrainer(typename Stream::Device& device, KernelPlan kernel, std::span<Model> models)
      : stream_(device),
        kernel_(std::move(kernel)),
        group_(stream_, kernel_.parameter_places(), models),
        plans_(stream_.template allocate<StepPlan<T>>(models.size() * kStepsPerGraph)),
        outcomes_(stream_.template allocate<StepOutcome<T>>(models.size())) {
    if (!kernel_.updates_in_passing()) {
      gradients_ = stream_.template allocate<T>(models.size() * kernel_.blocks_per_model *
                                                group_.population().parameter_stride);
    }
    if (kernel_.is_layered()) {
      layered_.emplace(stream_, kernel_, group_.population(), group_.size());
    } else {
      stream_.compile(kernel_);
    }
    one_step_ = record_steps(1);
    // Within a graph, kernels follow each other more closely than between graphs.
    if (kernel_.parts == kernel_.blocks_per_model) many_steps_ = record_steps(kStepsPerGraph);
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

  typename Stream::Graph record_steps(int steps) {
    return stream_.record([&] {
      stream_.for_each(group_.size() * steps,
                       PlanSteps<T>{group_.population().models, plans_.get(), 1, group_.size()});
      for (int step = 0; step < steps; ++step) enqueue_step(plans_.get() + step * group_.size());
    });
  }

  void enqueue_step(const StepPlan<T>* plans) {
    const Population<T> population = group_.population();
    const PartialGradients<T> gradients{gradients_.get(), population.parameter_stride,
                                        kernel_.blocks_per_model, kernel_.samples_per_part};
    const RecordStep<T> record{{population, gradients, plans, 0}, outcomes_.get(), group_.values()};
    if (layered_) {
      layered_->enqueue(record);
    } else {
      stream_.launch_fused(kernel_, group_.size() * kernel_.blocks_per_model, record.launch);
    }
    if (kernel_.updates_in_passing()) return;
    stream_.for_each(group_.size(), record);
    const int quads = ceil_div(group_.values(), kQuad);
    stream_.for_each(1LL * group_.size() * quads,
                     UpdateParameters<T>{population, gradients, outcomes_.get(), quads});
  }

  Stream stream_;
  KernelPlan kernel_;
  DeviceGroup<Stream, T> group_;
  Buffer<Stream, T> gradients_;
  Buffer<Stream, StepPlan<T>> plans_;
  Buffer<Stream, StepOutcome<T>> outcomes_;
  std::optional<LayeredStep<Stream, T>> layered_;
  typename Stream::Graph one_step_;
  typename Stream::Graph many_steps_;
};

}  // namespace approxgap::gpu
