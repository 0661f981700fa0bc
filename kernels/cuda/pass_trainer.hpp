// Launches a kernel that is built on the sample pass, with one block for each model.
#pragma once

#include "kernels/cuda/device/pass_sums.hpp"
#include "kernels/cuda/device_group.hpp"

namespace approxgap::gpu {

template <class Stream>
class DevicePassLayout {
 public:
  DevicePassLayout(Stream& stream, const PassLayout& layout)
      : layers_(upload<Stream, Layer>(stream, layout.layers)),
        factors_(upload<Stream, Factors>(stream, layout.factors)),
        tables_{layout.network(layers_.get()), factors_.get(), layout.parameter_count} {}

  [[nodiscard]] const PassTables& tables() const { return tables_; }

 private:
  Buffer<Stream, Layer> layers_;
  Buffer<Stream, Factors> factors_;
  PassTables tables_;
};

// `Body` is LmTrain or RoundedTrain.
template <class Stream, class Body>
class PassTrainer final : public Trainer {
 public:
  PassTrainer(typename Stream::Device& device, const Shape& shape, std::span<Model> models)
      : stream_(device),
        group_(stream_, {shape.parameter_count()}, models),
        layout_(stream_, PassLayout(shape)),
        scratch_(stream_.template allocate<double>(
            models.size() *
            Body::scratch_values(layout_.tables().network.rows, shape.parameter_count()))) {}

  void advance(long long steps, const std::atomic<int>& /*stop*/) override {
    stream_.launch(group_.size(),
                   Body{group_.population(), layout_.tables(), scratch_.get(), steps});
    group_.fetch_progress();
  }

  void fetch() override { group_.fetch_arrays(); }

 private:
  Stream stream_;
  DeviceGroup<Stream, double> group_;
  DevicePassLayout<Stream> layout_;
  Buffer<Stream, double> scratch_;
};

}  // namespace approxgap::gpu
