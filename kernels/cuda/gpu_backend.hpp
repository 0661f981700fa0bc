// The GPU back end, over a Stream that allocates, copies and launches: CudaStream on a GPU, or an
// emulated one in the tests, which so cover the launchers as well as the kernels.
#pragma once

#include "kernels/cuda/device/rounded_train.hpp"
#include "kernels/cuda/evaluator.hpp"
#include "kernels/cuda/fused_trainer.hpp"
#include "kernels/cuda/stepwise_trainer.hpp"
#include "kernels/cuda/stream_equations.hpp"

namespace approxgap::gpu {

template <class Stream>
class GpuBackend final : public Backend {
 public:
  explicit GpuBackend(std::unique_ptr<typename Stream::Device> device)
      : device_(std::move(device)) {}

  [[nodiscard]] std::string device() const override { return device_->name(); }

  [[nodiscard]] int concurrent_groups() const override { return kConcurrentGroups; }

  [[nodiscard]] KernelChoice choose_kernel(const Shape& shape, Precision precision,
                                           const TrainingSettings& settings) const override {
    const int count = shape.parameter_count();
    const auto choice = [&](const char* name, int layout, long long scratch) {
      const long long fitting = std::min(kGroupScratchValues / scratch, kGroupParameters / count);
      return KernelChoice{name, layout, static_cast<int>(std::clamp(fitting, 1LL, kLargestGroup))};
    };
    if (settings.optimizer == Optimizer::kLm) {
      if (!fits_fused_lm(device_->traits(), shape, settings.batch)) {
        return {.name = "lm-cusolver", .alone = count > kMostSharingLmParameters};
      }
      return choice("lm-fused", 0, LmTrain::scratch_values(pass_rows(shape), count));
    }
    if (precision == Precision::kEmulated) {
      return choice("rounded", 0, RoundedTrain::scratch_values(pass_rows(shape), count));
    }
    const KernelPlan kernel = plan_kernel(device_->traits(), shape, precision, settings.batch);
    const long long per_part =
        kernel.kind == KernelKind::kTensor ? tensor_parameter_values(shape) : count;
    return choice(kKernelNames[static_cast<int>(kernel.kind)], kernel.batch_layout(),
                  kernel.is_layered() ? kernel.blocks_per_model *
                                            layered_slot_values(shape, kernel.samples_per_part)
                                      : kernel.parts * per_part);
  }

  std::unique_ptr<Trainer> load(const Shape& shape, Precision precision,
                                std::span<Model> models) override {
    const TrainingSettings& settings = models.front().settings;
    if (settings.optimizer == Optimizer::kLm) return load_lm(shape, models);
    if (precision == Precision::kEmulated) {
      return std::make_unique<PassTrainer<Stream, RoundedTrain>>(*device_, shape, models);
    }
    const KernelPlan kernel = plan_kernel(device_->traits(), shape, precision, settings.batch,
                                          static_cast<int>(models.size()));
    return visit_precision(precision, [&]<class T>(T /*type*/) -> std::unique_ptr<Trainer> {
      if (!kernel.stepwise) {
        return std::make_unique<FusedTrainer<Stream, T>>(*device_, kernel, models);
      }
      return std::make_unique<StepwiseTrainer<Stream, T>>(*device_, kernel, models);
    });
  }

  void evaluate(const Shape& shape, std::span<const PointQuery> queries) override {
    Evaluator<Stream>(*device_, shape).evaluate(queries);
  }

  std::vector<double> mean_squared_errors(const Shape& shape,
                                          std::span<const LossQuery> queries) override {
    return Evaluator<Stream>(*device_, shape).mean_squared_errors(queries);
  }

  void trace(const Shape& shape, std::span<const SegmentQuery> queries) override {
    Evaluator<Stream>(*device_, shape).trace(queries);
  }

 private:
  std::unique_ptr<Trainer> load_lm(const Shape& shape, std::span<Model> models) {
    if (fits_fused_lm(device_->traits(), shape, models.front().settings.batch)) {
      return std::make_unique<PassTrainer<Stream, LmTrain>>(*device_, shape, models);
    }
    std::vector<std::unique_ptr<NormalEquations>> equations;
    for (Model& model : models)
      equations.push_back(std::make_unique<StreamEquations<Stream>>(*device_, shape, model));
    return make_lm_trainer(models, std::move(equations));
  }

  static constexpr long long kLargestGroup = 1024;
  // Together these keep groups within about 1.5 GiB on the host and 4 GiB on the device.
  static constexpr int kConcurrentGroups = 16;
  static constexpr long long kGroupParameters = 2'200'000;
  static constexpr long long kGroupScratchValues = 24 << 20;

  std::unique_ptr<typename Stream::Device> device_;
};

}  // namespace approxgap::gpu
