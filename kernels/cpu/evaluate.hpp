// One network in fp64, at points (lanes are points) or along segments (lanes are segments).
#pragma once

#include "kernels/cpu/products.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

template <class Act>
void evaluate(const EvaluateJob& job) {
  constexpr std::ptrdiff_t kStride = kRowStride<double>;
  const Layer* layers = job.network.layers;
  const int last = job.network.layer_count - 1;
  double* const rows[2] = {job.scratch, job.scratch + job.network.widest_layer * kStride};
  for (std::ptrdiff_t first = 0; first < job.count; first += kTileSamples<double>) {
    const int samples = static_cast<int>(
        job.count - first < kTileSamples<double> ? job.count - first : kTileSamples<double>);
    const int vectors = ceil_div(samples, kLanes<double>);
    for (int input = 0; input < layers[0].inputs; ++input) {
      memcpy(rows[0] + input * kStride, job.coordinates + input * job.stride + first,
             samples * sizeof(double));
    }
    for (int l = 0; l < last; ++l) {
      forward<Activate<Act>>(layers[l], job.parameters, rows[l % 2], rows[1 - l % 2], vectors);
    }
    forward<Linear>(layers[last], job.parameters, rows[last % 2], rows[1 - last % 2], vectors);
    memcpy(job.values + first, rows[1 - last % 2], samples * sizeof(double));
  }
}

using Traces = Trace<Lanes<double>>;
static_assert(sizeof(Traces) <= kRowStride<double> * sizeof(double), "a trace must fit in a row");

APPROXGAP_INLINE Traces load_segments(const Segment* segments, int count, int input) {
  double from[kLanes<double>] = {};
  double to[kLanes<double>] = {};
  for (int lane = 0; lane < count; ++lane) {
    from[lane] = segments[lane].from[input];
    to[lane] = segments[lane].to[input];
  }
  return trace_input(Lanes<double>::load(from), Lanes<double>::load(to));
}

APPROXGAP_INLINE void store_traces(const Traces& output, int count, Trace<double>* traces) {
  double lanes[kTraceNodes + 1][kLanes<double>];
  for (int k = 0; k < kTraceNodes; ++k) output.values[k].store(lanes[k]);
  output.unseen_squared.store(lanes[kTraceNodes]);
  for (int lane = 0; lane < count; ++lane) {
    for (int k = 0; k < kTraceNodes; ++k) traces[lane].values[k] = lanes[k][lane];
    traces[lane].unseen_squared = lanes[kTraceNodes][lane];
  }
}

template <class Act>
[[gnu::flatten]] void trace(const TraceJob& job) {
  const int last = job.network.layer_count - 1;
  auto* const scratch = reinterpret_cast<Traces*>(job.scratch);
  Traces* const units[2] = {scratch, scratch + job.network.widest_layer};
  for (std::ptrdiff_t first = 0; first < job.count; first += kLanes<double>) {
    const int count =
        static_cast<int>(job.count - first < kLanes<double> ? job.count - first : kLanes<double>);
    for (int input = 0; input < job.network.layers[0].inputs; ++input) {
      units[0][input] = load_segments(job.segments + first, count, input);
    }
    for (int l = 0; l <= last; ++l) {
      const Layer layer = job.network.layers[l];
      const Traces* inputs = units[l % 2];
      const double* weights = job.parameters + layer.offset;
      for (int unit = 0; unit < layer.outputs; ++unit, weights += layer.inputs + 1) {
        Traces sum = trace_sum<Lanes<double>>(weights, layer.inputs,
                                              [&](int i) -> const Traces& { return inputs[i]; });
        if (l < last) trace_activate<Act>(sum);
        units[1 - l % 2][unit] = sum;
      }
    }
    store_traces(units[1 - last % 2][0], count, job.traces + first);
  }
}

}  // namespace approxgap::cpu::APPROXGAP_ISA
