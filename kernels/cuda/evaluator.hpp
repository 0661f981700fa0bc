// Gathers many networks' queries into one launch of the evaluation kernel.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "kernels/cuda/device/evaluate_networks.hpp"
#include "kernels/cuda/device_group.hpp"

namespace approxgap::gpu {

// Serves one call.
template <class Stream>
class Evaluator {
 public:
  Evaluator(typename Stream::Device& device, const Shape& shape) : stream_(device), shape_(shape) {}

  void evaluate(std::span<const PointQuery> queries) {
    for (const PointQuery& query : queries) {
      const long long count = std::ssize(query.values);
      add_tiles<AtPoints>(query.parameters, add_columns(query.coordinates, query.stride, count),
                          count);
    }
    const auto columns = upload<Stream, double>(stream_, columns_);
    scatter(run<double>(AtPoints{columns.get(), nullptr}), queries, &PointQuery::values);
  }

  std::vector<double> mean_squared_errors(std::span<const LossQuery> queries) {
    // Grids can be large, so they go to the device with no copy on the host.
    std::map<const Dataset*, long long> starts;
    long long values = 0;
    for (const auto& [parameters, nodes] : queries) {
      const auto [start, is_new] = starts.try_emplace(nodes, values);
      if (is_new) values += (shape_.inputs + 1LL) * nodes->size();
      add_tiles<AtNodes>(parameters, start->second, nodes->size());
    }
    const auto columns = stream_.template allocate<double>(values);
    for (const auto& [nodes, start] : starts) {
      for (int k = 0; k <= shape_.inputs; ++k)
        stream_.upload(nodes->column(k), columns.get() + start + 1LL * k * nodes->size());
    }
    const std::vector<double> sums = run<double>(AtNodes{{columns.get(), nullptr}, shape_.inputs});
    std::vector<double> losses;
    auto next = sums.begin();
    for (const LossQuery& query : queries) {
      const auto first =
          std::exchange(next, next + ceil_div(query.nodes->size(), AtNodes::kCountPerTile));
      losses.push_back(std::accumulate(first, next, 0.0) / query.nodes->size());
    }
    return losses;
  }

  void trace(std::span<const SegmentQuery> queries) {
    std::vector<Segment> segments;
    for (const SegmentQuery& query : queries) {
      add_tiles<AlongSegments>(query.parameters, std::ssize(segments), std::ssize(query.segments));
      segments.insert(segments.end(), query.segments.begin(), query.segments.end());
    }
    const auto uploaded = upload<Stream, Segment>(stream_, segments);
    scatter(run<Trace<double>>(AlongSegments{uploaded.get(), nullptr}), queries,
            &SegmentQuery::traces);
  }

 private:
  static constexpr long long kScratchBytes = 256LL << 20;
  static constexpr long long kMaxBlocks = 2048;

  // Networks often share their points, which then travel once. Gives where they start.
  long long add_columns(const double* first, std::ptrdiff_t stride, long long count) {
    const auto [start, is_new] = starts_.try_emplace({first, stride, count}, std::ssize(columns_));
    for (int k = 0; is_new && k < shape_.inputs; ++k)
      columns_.insert(columns_.end(), first + k * stride, first + k * stride + count);
    return start->second;
  }

  template <class Items>
  void add_tiles(std::span<const double> parameters, long long input, long long count) {
    for (long long first = 0; first < count; first += Items::kCountPerTile) {
      tiles_.push_back(
          {.parameters = std::ssize(parameters_),
           .input = input + first,
           .output = output_count_,
           .coordinate_stride = count,
           .count = static_cast<int>(std::min<long long>(count - first, Items::kCountPerTile))});
      output_count_ += Items::kSumsTiles ? 1 : tiles_.back().count;
    }
    parameters_.insert(parameters_.end(), parameters.begin(), parameters.end());
  }

  // Gives the items their outputs.
  template <class Output, class Items>
  std::vector<Output> run(Items items) {
    if (tiles_.empty()) return {};
    std::vector<int> widths{shape_.inputs};
    widths.insert(widths.end(), shape_.hidden.begin(), shape_.hidden.end());
    const long long per_layer =
        1LL * std::max(kMaxInputs, shape_.widest_layer()) * kTileItems * TraceColumn::kValues;
    const long long bytes_per_block = 2 * per_layer * static_cast<long long>(sizeof(double));
    const auto blocks =
        std::min<long long>({std::ssize(tiles_), kMaxBlocks, kScratchBytes / bytes_per_block});

    const auto device_tiles = upload<Stream, EvaluationTile>(stream_, tiles_);
    const auto device_parameters = upload<Stream, double>(stream_, parameters_);
    const auto device_widths = upload<Stream, int>(stream_, widths);
    const auto scratch = stream_.template allocate<double>(2 * per_layer * blocks);
    const auto device_outputs = stream_.template allocate<Output>(output_count_);
    items.outputs = device_outputs.get();
    visit_activation(shape_.activation, [&](auto type) {
      stream_.launch(static_cast<int>(blocks),
                     EvaluateNetworks<decltype(type), Items>{
                         .items = items,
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
    return outputs;
  }

  template <class Output, class Query>
  static void scatter(const std::vector<Output>& outputs, std::span<const Query> queries,
                      std::span<Output> Query::*results) {
    const Output* next = outputs.data();
    for (const Query& query : queries) {
      const std::span<Output> destination = query.*results;
      std::copy_n(next, destination.size(), destination.begin());
      next += destination.size();
    }
  }

  Stream stream_;
  const Shape& shape_;
  std::map<std::tuple<const double*, std::ptrdiff_t, long long>, long long> starts_;
  std::vector<double> columns_;
  std::vector<EvaluationTile> tiles_;
  std::vector<double> parameters_;
  long long output_count_ = 0;
};

}  // namespace approxgap::gpu
