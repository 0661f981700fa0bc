// The GPU back end, over a Stream that allocates, copies and launches: CudaStream on a GPU, or an
// emulated one in the tests, which so cover the launchers as well as the kernels.
#pragma once

#include "kernels/cuda/evaluator.hpp"
#include "kernels/cuda/fused_trainer.hpp"
#include "kernels/cuda/stepwise_trainer.hpp"

namespace approxgap::gpu {

template <class Stream>
class GpuBackend final : public Backend {
 public:
  explicit GpuBackend(std::unique_ptr<typename Stream::Device> device)
      : device_(std::move(device)) {}

  [[nodiscard]] std::string device() const override { return device_->name(); }

  [[nodiscard]] int concurrent_groups() const override { return kConcurrentGroups; }

  [[nodiscard]] KernelChoice choose_kernel(const Shape& shape, Precision precision,
                                           int batch) const override {
    const KernelPlan kernel = plan_kernel(device_->traits(), shape, precision, batch);
    const long long parameters = shape.parameter_count();
    const long long scratch =
        kernel.kind == KernelKind::kLayered ? layered_values(kernel) : kernel.parts * parameters;
    const long long fitting =
        std::min(kGroupScratchValues / scratch, kGroupParameters / parameters);
    return {kKernelNames[static_cast<int>(kernel.kind)], kernel.batch_layout(),
            static_cast<int>(std::clamp(fitting, 1LL, kLargestGroup))};
  }

  std::unique_ptr<Trainer> load(const Shape& shape, Precision precision,
                                std::span<Model> models) override {
    const KernelPlan kernel =
        plan_kernel(device_->traits(), shape, precision, models.front().settings.batch);
    return visit_precision(precision, [&]<class T>(T /*type*/) -> std::unique_ptr<Trainer> {
      if (runs_in_one_block(device_->traits(), kernel, static_cast<int>(models.size()))) {
        return std::make_unique<FusedTrainer<Stream, T>>(*device_, kernel, models);
      }
      return std::make_unique<StepwiseTrainer<Stream, T>>(*device_, kernel, models);
    });
  }

  void evaluate(const Shape& shape, std::span<const PointQuery> queries) override {
    Evaluator<Stream>(*device_, shape).evaluate(queries);
  }

  void trace(const Shape& shape, std::span<const SegmentQuery> queries) override {
    Evaluator<Stream>(*device_, shape).trace(queries);
  }

 private:
  static constexpr long long kLargestGroup = 1024;
  // Together these keep groups within about 1.5 GiB on the host and 4 GiB on the device.
  static constexpr int kConcurrentGroups = 16;
  static constexpr long long kGroupParameters = 2'200'000;
  static constexpr long long kGroupScratchValues = 24 << 20;

  std::unique_ptr<typename Stream::Device> device_;
};

}  // namespace approxgap::gpu
