// Copies a group of models and their nodes to a device, and their state back.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/cuda/device/population.hpp"
#include "kernels/cuda/parameter_places.hpp"

namespace approxgap::gpu {

template <class Stream, class T>
using Buffer = typename Stream::template Buffer<T>;

template <class Stream, class T>
Buffer<Stream, T> upload(Stream& stream, std::span<const T> values) {
  auto buffer = stream.template allocate<T>(values.size());
  stream.upload(values, buffer.get());
  return buffer;
}

// Each model's arrays start on a 256-byte boundary, so that alignment is the same for all.
// They have room for one more value, which a gradient uses for the loss.
constexpr long long kModelAlignment = 64;

template <class Stream, class T>
class DeviceGroup {
 public:
  DeviceGroup(Stream& stream, ParameterPlaces places, std::span<Model> models)
      : stream_(stream),
        models_(models),
        places_(std::move(places)),
        stride_(round_up<long long>(places_.values + 1, kModelAlignment)),
        records_(upload_records()),
        parameters_(upload_array(&ModelState::parameters)),
        first_moments_(upload_array(&ModelState::first_moments)),
        second_moments_(upload_array(&ModelState::second_moments)) {}

  [[nodiscard]] int size() const { return static_cast<int>(models_.size()); }

  [[nodiscard]] int values() const { return places_.values; }

  [[nodiscard]] Population<T> population() const {
    return {records_.get(), parameters_.get(), first_moments_.get(), second_moments_.get(),
            stride_};
  }

  [[nodiscard]] long long most_steps_left() const {
    long long most = 0;
    for (const Model& model : models_) {
      most = std::max(most, steps_left(model.settings, model.state.progress));
    }
    return most;
  }

  void fetch_progress() {
    std::vector<DeviceModel<T>> records(models_.size());
    stream_.download(records_.get(), std::span(records));
    for (std::size_t index = 0; index < models_.size(); ++index) {
      models_[index].state.progress = records[index].progress;
    }
  }

  void fetch_arrays() {
    download_array(parameters_, &ModelState::parameters);
    download_array(first_moments_, &ModelState::first_moments);
    download_array(second_moments_, &ModelState::second_moments);
  }

 private:
  using StateArray = std::vector<double> ModelState::*;

  Buffer<Stream, DeviceModel<T>> upload_records() {
    std::vector<DeviceModel<T>> records;
    for (const Model& model : models_) {
      const Dataset& data = *model.data;
      if (!nodes_.contains(&data)) nodes_.emplace(&data, upload(stream_, data.columns<T>()));
      records.push_back({.settings = model.settings,
                         .progress = model.state.progress,
                         .nodes = nodes_.at(&data).get(),
                         .node_stride = data.stride(),
                         .node_count = data.size()});
    }
    return upload<Stream, DeviceModel<T>>(stream_, records);
  }

  Buffer<Stream, T> upload_array(StateArray array) {
    std::vector<T> staged(models_.size() * stride_);
    for (std::size_t index = 0; index < models_.size(); ++index) {
      const std::vector<double>& values = models_[index].state.*array;
      for (std::size_t p = 0; p < values.size(); ++p)
        staged[index * stride_ + places_.of(p)] = static_cast<T>(values[p]);
    }
    return upload<Stream, T>(stream_, staged);
  }

  void download_array(const Buffer<Stream, T>& buffer, StateArray array) {
    std::vector<T> staged(models_.size() * stride_);
    stream_.download(buffer.get(), std::span(staged));
    for (std::size_t index = 0; index < models_.size(); ++index) {
      ModelState& state = models_[index].state;
      std::vector<double>& values = state.*array;
      values.resize(state.parameters.size());
      for (std::size_t p = 0; p < values.size(); ++p)
        values[p] = staged[index * stride_ + places_.of(p)];
    }
  }

  Stream& stream_;
  std::span<Model> models_;
  ParameterPlaces places_;
  long long stride_;
  std::map<const Dataset*, Buffer<Stream, T>> nodes_;
  Buffer<Stream, DeviceModel<T>> records_;
  Buffer<Stream, T> parameters_;
  Buffer<Stream, T> first_moments_;
  Buffer<Stream, T> second_moments_;
};

}  // namespace approxgap::gpu
