// The sample pass over a tile, and sums over its samples. Lanes are samples.
#pragma once

#include "kernels/cpu/isa_pass_kernels.hpp"
#include "kernels/cpu/lanes.hpp"
#include "kernels/math/update.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

constexpr int kPassVectors = 4;
constexpr int kPassLanes = kPassVectors * kLanes<double>;
using PassLanes = Lanes<double, kPassVectors>;

inline void run_tile(const PassJob& job, Column<const double> nodes, PassTile tile) {
  for (int first = 0; first < tile.samples; first += kPassLanes) {
    run_pass(job, {tile.planes + first, kPassStride}, {nodes.data + first, nodes.stride},
             first_lanes<double, kPassVectors>(tile.samples - first));
  }
}

inline void sum_products(PassTile tile, const Factors* factors, int count, double* sums) {
  for (int k = 0; k < count; ++k) {
    const double* left = tile.planes + factors[k].left * kPassStride;
    const double* right = tile.planes + factors[k].right * kPassStride;
    PassLanes sum(0.0);
    for (int first = 0; first < tile.samples; first += kPassLanes) {
      sum = mul_add(PassLanes::load(left + first), PassLanes::load(right + first), sum);
    }
    sums[k] =
        hn::GetLane(hn::SumOfLanes(Tag<double>(), add_parts(sum, Lanes<double>(0.0)).part[0]));
  }
}

// Adds terms[k + half] to terms[k], for each k below `half`.
template <class V>
APPROXGAP_INLINE void fold(double* terms, int half, NumberFormat format) {
  for (int k = 0; k < half; k += sizeof(V) / sizeof(double)) {
    const Rounded<V> sum = Rounded<V>(load_lanes<V>(terms + k), format) +
                           Rounded<V>(load_lanes<V>(terms + k + half), format);
    store_lanes(sum.value, terms + k);
  }
}

inline void add_rounded_products(PassTile tile, const Factors* factors, int count,
                                 const TrainingSettings& settings, double* sums) {
  using V = Lanes<double>;
  constexpr int kWidth = kLanes<double>;
  const NumberFormat format = settings.format;
  const NumberFormat sum_format = state_format(settings);
  int span = kWidth;  // the zeros past it would change no sum
  while (span < tile.samples) span *= 2;

  // A vector's worth of parameters at a time, so that the last folds fill their lanes too.
  for (int group = 0; group < count; group += kWidth) {
    double by_lane[kWidth * kWidth] = {};
    for (int k = 0; k < kWidth && group + k < count; ++k) {
      const double* left = tile.planes + factors[group + k].left * kPassStride;
      const double* right = tile.planes + factors[group + k].right * kPassStride;
      double terms[kPassTileSamples];
      int first = 0;
      for (; first < tile.samples; first += kWidth) {
        (Rounded<V>(V::load(left + first), format) * Rounded<V>(V::load(right + first), format))
            .value.store(terms + first);
      }
      for (; first < span; first += kWidth) V(0.0).store(terms + first);
      for (int half = span / 2; half >= kWidth; half /= 2) fold<V>(terms, half, sum_format);
      for (int lane = 0; lane < kWidth; ++lane) by_lane[lane * kWidth + k] = terms[lane];
    }
    for (int half = kWidth / 2; half > 0; half /= 2) fold<V>(by_lane, half * kWidth, sum_format);
    (Rounded<V>(V::load(sums + group), sum_format) + Rounded<V>(V::load(by_lane), sum_format))
        .value.store(sums + group);
  }
}

inline void update_rounded(const RoundedUpdate& job) {
  using V = Lanes<double>;
  for (int first = 0; first < job.count; first += kLanes<double>) {
    const ParameterState<V> state =
        updated_in_format<V>({V::load(job.parameters + first), V::load(job.first_moments + first),
                              V::load(job.second_moments + first)},
                             V::load(job.gradient_sums + first), *job.settings, job.plan);
    state.value.store(job.parameters + first);
    state.first_moment.store(job.first_moments + first);
    state.second_moment.store(job.second_moments + first);
  }
}

}  // namespace approxgap::cpu::APPROXGAP_ISA
