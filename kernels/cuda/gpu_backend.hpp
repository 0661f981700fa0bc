// The GPU back end, over a Stream that allocates, copies and launches: CudaStream on a GPU, or an
// emulated one in the tests, which so cover the launchers as well as the kernels.
#pragma once

#include "kernels/cuda/evaluator.hpp"
#include "kernels/cuda/fused_trainer.hpp"
#include "kernels/cuda/layered_trainer.hpp"

namespace approxgap::gpu {

template <class Stream>
class GpuBackend final : public Backend {
 public:
  explicit GpuBackend(std::unique_ptr<typename Stream::Device> device)
      : device_(std::move(device)) {}

  [[nodiscard]] std::string device() const override { return device_->name(); }

  [[nodiscard]] KernelChoice choose_kernel(const Shape& shape, Precision precision,
                                           int batch) const override {
    return visit_precision(precision, [&](auto type) -> KernelChoice {
      using T = decltype(type);
      if (fits_fused_kernel(shape)) {
        return {"fused", fused_threads<T>(shape, batch), static_cast<int>(kLargestGroup)};
      }
      const BatchTiling tiling = tile_batch(batch);
      const long long values = layered_rows(shape) * tiling.samples + 4LL * shape.parameter_count();
      const long long fitting = kGroupBytes / (values * static_cast<long long>(sizeof(T)));
      return {"cublas", tiling.tiles * tiling.samples,
              static_cast<int>(std::clamp(fitting, 1LL, kLargestGroup))};
    });
  }

  std::unique_ptr<Trainer> load(const Shape& shape, Precision precision,
                                std::span<Model> models) override {
    return visit_precision(precision, [&](auto type) -> std::unique_ptr<Trainer> {
      using T = decltype(type);
      if (fits_fused_kernel(shape)) {
        return std::make_unique<FusedTrainer<Stream, T>>(*device_, shape, models);
      }
      return std::make_unique<LayeredTrainer<Stream, T>>(*device_, shape, models);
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
  static constexpr long long kGroupBytes = 256LL << 20;

  std::unique_ptr<typename Stream::Device> device_;
};

}  // namespace approxgap::gpu
