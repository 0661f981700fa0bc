// A few lanes for each unit sum over the samples, for the gradient of the unit's own quad. In the
// last layer they first find the deltas, and sum for the unit's output weight too.
#pragma once

#include "kernels/cuda/device/thin_layers.hpp"

namespace approxgap::gpu {

template <class T, bool kIsLast>
struct UnitGradients {
  static constexpr int kUnits = 16;
  static constexpr int kLanes = kWarpSize / kQuad;  // of a unit
  static constexpr int kMaxThreads = kUnits * kLanes;
  static constexpr int kTogether = 4;  // quads whose loads are under way at once
  struct Shared {};

  BatchParts<T> parts;
  HiddenLayer<T> layer;
  GradientSink<T> sink;
  int coordinates;  // that the layer takes: none unless it is the first

  [[nodiscard]] APPROXGAP_INLINE int per_slot() const { return layer.padded_units / kUnits; }

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& /*shared*/) const {
    const int slot = block.index() / per_slot();
    const int unit = block.index() % per_slot() * kUnits + block.rank() / kLanes;
    const int lane = block.rank() % kLanes;
    const HiddenLayer<T> own = layer.of(slot);
    const T output_weight = kIsLast ? own.weights.data[own.output_place(unit)] : T(0);
    const Unit view{own, parts.row(slot, 0), unit, output_weight};

    Sums sums{};
    APPROXGAP_NO_UNROLL
    for (int first = lane * kQuad; first < own.samples; first += kTogether * kWarpSize)
      add_samples(view, first, sums);
    APPROXGAP_UNROLL
    for (int mask = 1; mask < kLanes; mask *= 2) {
      APPROXGAP_UNROLL
      for (int k = 0; k < kQuad; ++k) sums.quad[k] += block.shuffle_xor(sums.quad[k], mask);
      if constexpr (kIsLast) sums.output_weight += block.shuffle_xor(sums.output_weight, mask);
    }

    if (lane > (kIsLast ? 1 : 0)) return;
    const auto to = sink.of(slot);
    const int place = lane == 0 ? own.first_quad + unit * kQuad : own.output_place(unit);
    to.take(place, to.fetch(place), lane == 0 ? sums.quad : Quad<T>{sums.output_weight});
  }

 private:
  struct Unit {
    HiddenLayer<T> layer;
    const T* sample_rows;
    int index;
    T output_weight;
  };

  struct Sums {
    Quad<T> quad;
    T output_weight;
  };

  APPROXGAP_INLINE static T dot(const Quad<T>& a, const Quad<T>& b, T sum) {
    APPROXGAP_UNROLL
    for (int s = 0; s < kQuad; ++s) sum = mul_add(a[s], b[s], sum);
    return sum;
  }

  APPROXGAP_INLINE void add_samples(const Unit& unit, int first, Sums& sums) const {
    const HiddenLayer<T>& own = unit.layer;
    const T* const row = (kIsLast ? own.outputs : own.deltas) + own.at(unit.index, 0);
    Quad<T> loaded[kTogether];
    APPROXGAP_UNROLL
    for (int k = 0; k < kTogether; ++k) {
      const int sample = first + k * kWarpSize;
      loaded[k] = load_quad(row + (sample < own.samples ? sample : first));
    }
    APPROXGAP_UNROLL
    for (int k = 0; k < kTogether; ++k) {
      const int sample = first + k * kWarpSize;
      if (sample >= own.samples) break;
      const Quad<T> deltas = kIsLast ? find_deltas(unit, sample, loaded[k], sums) : loaded[k];
      sums.quad[kBiasInQuad] += (deltas[0] + deltas[1]) + (deltas[2] + deltas[3]);
      APPROXGAP_UNROLL
      for (int axis = 0; axis < kBiasInQuad; ++axis) {
        if (axis >= coordinates) break;
        sums.quad[axis] =
            dot(deltas, load_quad(unit.sample_rows + own.at(axis, sample)), sums.quad[axis]);
      }
    }
  }

  APPROXGAP_INLINE Quad<T> find_deltas(const Unit& unit, int sample, const Quad<T>& outputs,
                                       Sums& sums) const {
    const HiddenLayer<T>& own = unit.layer;
    const int at = own.at(unit.index, sample);
    Quad<T> deltas = load_quad(unit.sample_rows + own.at(kBiasInQuad, sample));
    sums.output_weight = dot(deltas, outputs, sums.output_weight);
    APPROXGAP_UNROLL
    for (int s = 0; s < kQuad; ++s) deltas[s] *= unit.output_weight;
    deltas = own.backward(deltas, own.slopes == own.outputs ? outputs : load_quad(own.slopes + at));
    if (coordinates == 0) store_quad(deltas, own.deltas + at);
    return deltas;
  }
};

}  // namespace approxgap::gpu
