#include "host/train/device_pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "host/common/bad_input.hpp"

namespace approxgap {
namespace {

class DevicePool final : public Backend {
 public:
  explicit DevicePool(std::vector<std::unique_ptr<Backend>> devices)
      : devices_(std::move(devices)), loads_(devices_.size()) {}

  [[nodiscard]] std::string device() const override { return devices_[0]->device(); }

  [[nodiscard]] int concurrent_groups() const override {
    return static_cast<int>(std::min<long long>(
        std::ssize(devices_) * devices_[0]->concurrent_groups(), std::numeric_limits<int>::max()));
  }

  [[nodiscard]] KernelChoice choose_kernel(const Shape& shape, Precision precision,
                                           const TrainingSettings& settings) const override {
    return devices_[0]->choose_kernel(shape, precision, settings);
  }

  std::unique_ptr<Trainer> load(const Shape& shape, Precision precision,
                                std::span<Model> models) override {
    return std::make_unique<PooledTrainer>(*this, shape, precision, models);
  }

  void evaluate(const Shape& shape, std::span<const PointQuery> queries) override {
    Lease(*this, shape, queries.size()).device().evaluate(shape, queries);
  }

  std::vector<double> mean_squared_errors(const Shape& shape,
                                          std::span<const LossQuery> queries) override {
    return Lease(*this, shape, queries.size()).device().mean_squared_errors(shape, queries);
  }

  void trace(const Shape& shape, std::span<const SegmentQuery> queries) override {
    Lease(*this, shape, queries.size()).device().trace(shape, queries);
  }

 private:
  // Counts some networks against the least busy device, for as long as it lives.
  class Lease {
   public:
    Lease(DevicePool& pool, const Shape& shape, std::size_t networks)
        : pool_(pool), load_(networks * shape.parameter_count()) {
      const std::lock_guard lock(pool_.mutex_);
      index_ = std::ranges::min_element(pool_.loads_) - pool_.loads_.begin();
      pool_.loads_[index_] += load_;
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() {
      const std::lock_guard lock(pool_.mutex_);
      pool_.loads_[index_] -= load_;
    }

    [[nodiscard]] Backend& device() const { return *pool_.devices_[index_]; }

   private:
    DevicePool& pool_;
    std::size_t load_;
    std::size_t index_;
  };

  class PooledTrainer final : public Trainer {
   public:
    PooledTrainer(DevicePool& pool, const Shape& shape, Precision precision,
                  std::span<Model> models)
        : lease_(pool, shape, models.size()),
          trainer_(lease_.device().load(shape, precision, models)) {}

    void advance(long long steps, const std::atomic<int>& stop) override {
      trainer_->advance(steps, stop);
    }
    void fetch() override { trainer_->fetch(); }

   private:
    Lease lease_;
    std::unique_ptr<Trainer> trainer_;
  };

  std::vector<std::unique_ptr<Backend>> devices_;
  std::mutex mutex_;
  std::vector<std::size_t> loads_;
};

}  // namespace

std::unique_ptr<Backend> pool_of(std::vector<std::unique_ptr<Backend>> devices) {
  if (devices.size() == 1) return std::move(devices[0]);
  for (const auto& each : devices) {
    if (each->device() == devices[0]->device()) continue;
    throw BadInput(fmt::format(
        "{} and {} would give different bits; choose one kind with CUDA_VISIBLE_DEVICES",
        devices[0]->device(), each->device()));
  }
  return std::make_unique<DevicePool>(std::move(devices));
}

}  // namespace approxgap
