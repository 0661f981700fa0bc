// Gathers many networks' queries into one launch of the evaluation kernel.
#pragma once

#include <algorithm>
#include <map>
#include <tuple>

#include "kernels/cuda/device/evaluate_networks.hpp"
#include "kernels/cuda/device_group.hpp"

namespace approxgap::gpu {

// Serves one call of `evaluate` or `trace`.
template <class Stream>
class Evaluator {
 public:
  Evaluator(typename Stream::Device& device, const Shape& shape) : stream_(device), shape_(shape) {}

  void evaluate(std::span<const PointQuery> queries) {
    // Networks often share their points, which then travel once.
    std::map<std::tuple<const double*, std::ptrdiff_t, long long>, long long> starts;
    std::vector<double> coordinates;
    for (const PointQuery& query : queries) {
      const long long count = std::ssize(query.values);
      const auto [start, is_new] =
          starts.try_emplace({query.coordinates, query.stride, count}, std::ssize(coordinates));
      for (int axis = 0; is_new && axis < shape_.inputs; ++axis) {
        const double* column = query.coordinates + axis * query.stride;
        coordinates.insert(coordinates.end(), column, column + count);
      }
      add_tiles<AtPoints>(query.parameters, start->second, count);
    }
    run<AtPoints>(coordinates, queries, &PointQuery::values);
  }

  void trace(std::span<const SegmentQuery> queries) {
    std::vector<Segment> segments;
    for (const SegmentQuery& query : queries) {
      add_tiles<AlongSegments>(query.parameters, std::ssize(segments), std::ssize(query.segments));
      segments.insert(segments.end(), query.segments.begin(), query.segments.end());
    }
    run<AlongSegments>(segments, queries, &SegmentQuery::traces);
  }

 private:
  static constexpr long long kScratchBytes = 256LL << 20;
  static constexpr long long kMaxBlocks = 2048;

  template <class Items>
  void add_tiles(std::span<const double> parameters, long long input, long long count) {
    for (long long first = 0; first < count; first += Items::kCountPerTile) {
      tiles_.push_back(
          {.parameters = std::ssize(parameters_),
           .input = input + first,
           .output = output_count_ + first,
           .coordinate_stride = count,
           .count = static_cast<int>(std::min<long long>(count - first, Items::kCountPerTile))});
    }
    parameters_.insert(parameters_.end(), parameters.begin(), parameters.end());
    output_count_ += count;
  }

  template <class Items, class Input, class Query, class Output>
  void run(const std::vector<Input>& inputs, std::span<const Query> queries,
           std::span<Output> Query::*results) {
    if (tiles_.empty()) return;
    std::vector<int> widths{shape_.inputs};
    widths.insert(widths.end(), shape_.hidden.begin(), shape_.hidden.end());
    const long long per_layer = 1LL * std::max(shape_.inputs, shape_.widest_layer()) * kTileItems;
    const long long bytes_per_block = 2 * per_layer * static_cast<long long>(sizeof(Trace<double>));
    const auto blocks =
        std::min<long long>({std::ssize(tiles_), kMaxBlocks, kScratchBytes / bytes_per_block});

    const auto device_inputs = upload<Stream, Input>(stream_, inputs);
    const auto device_tiles = upload<Stream, EvaluationTile>(stream_, tiles_);
    const auto device_parameters = upload<Stream, double>(stream_, parameters_);
    const auto device_widths = upload<Stream, int>(stream_, widths);
    const auto scratch = stream_.template allocate<Trace<double>>(2 * per_layer * blocks);
    const auto device_outputs = stream_.template allocate<Output>(output_count_);
    visit_activation(shape_.activation, [&](auto type) {
      stream_.launch(static_cast<int>(blocks),
                     EvaluateNetworks<decltype(type), Items>{
                         .items = {device_inputs.get(), device_outputs.get()},
                         .tiles = device_tiles.get(),
                         .tile_count = static_cast<int>(tiles_.size()),
                         .parameters = device_parameters.get(),
                         .widths = device_widths.get(),
                         .hidden_layers = static_cast<int>(shape_.hidden.size()),
                         .scratch = scratch.get(),
                         .scratch_per_layer = per_layer});
    });

    std::vector<Output> outputs(output_count_);
    stream_.download(device_outputs.get(), std::span(outputs));
    const Output* next = outputs.data();
    for (const Query& query : queries) {
      const std::span<Output> destination = query.*results;
      std::copy_n(next, destination.size(), destination.begin());
      next += destination.size();
    }
  }

  Stream stream_;
  const Shape& shape_;
  std::vector<EvaluationTile> tiles_;
  std::vector<double> parameters_;
  long long output_count_ = 0;
};

}  // namespace approxgap::gpu
