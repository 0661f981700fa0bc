#include "tests/emulation/emulated_backend.hpp"

#include "kernels/cuda/gpu_backend.hpp"
#include "tests/emulation/emulated_stream.hpp"

namespace approxgap::testing {
namespace {

using EmulatedGpu = gpu::GpuBackend<EmulatedStream>;

EmulatedGpu make_gpu(const Emulation& emulation, int architecture) {
  return EmulatedGpu(std::make_unique<EmulatedStream::Device>(EmulatedStream::Device{
      emulation, {architecture, emulation.multiprocessors, emulation.shared_bytes}}));
}

class EmulatedBackend final : public Backend {
 public:
  explicit EmulatedBackend(const Emulation& emulation)
      : with_tensor_cores_(make_gpu(emulation, emulation.architecture)),
        layered_(
            make_gpu({emulation.reversed, emulation.multiprocessors, 0}, emulation.architecture)),
        without_(make_gpu(emulation, 75)) {}

  [[nodiscard]] std::string device() const override { return without_.device(); }
  [[nodiscard]] int concurrent_groups() const override { return without_.concurrent_groups(); }

  [[nodiscard]] KernelChoice choose_kernel(const Shape& shape, Precision precision,
                                           const TrainingSettings& settings) const override {
    return gpu_for(*this, shape, settings).choose_kernel(shape, precision, settings);
  }

  std::unique_ptr<Trainer> load(const Shape& shape, Precision precision,
                                std::span<Model> models) override {
    return gpu_for(*this, shape, models.front().settings).load(shape, precision, models);
  }

  void evaluate(const Shape& shape, std::span<const PointQuery> queries) override {
    without_.evaluate(shape, queries);
  }
  std::vector<double> mean_squared_errors(const Shape& shape,
                                          std::span<const LossQuery> queries) override {
    return without_.mean_squared_errors(shape, queries);
  }
  void trace(const Shape& shape, std::span<const SegmentQuery> queries) override {
    without_.trace(shape, queries);
  }

 private:
  template <class Self>
  static auto gpu_for(Self& self, const Shape& shape, const TrainingSettings& settings)
      -> decltype((self.without_)) {
    constexpr int kWide = 200;
    if (settings.optimizer == Optimizer::kLm ||
        std::ranges::count(emulated_tensor_shapes(), shape) > 0)
      return self.with_tensor_cores_;
    return std::ranges::count_if(shape.hidden, [](int units) { return units > kWide; }) > 1
               ? self.layered_
               : self.without_;
  }

  EmulatedGpu with_tensor_cores_;
  EmulatedGpu layered_;  // with no room for the tensor kernel
  EmulatedGpu without_;
};

}  // namespace

std::unique_ptr<Backend> make_emulated_backend(const Emulation& emulation) {
  return std::make_unique<EmulatedBackend>(emulation);
}

}  // namespace approxgap::testing
