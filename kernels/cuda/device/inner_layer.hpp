// What a layered step does with the three products of an inner layer; see matrix_product.hpp.
#pragma once

#include "kernels/cuda/device/gradient_sink.hpp"
#include "kernels/cuda/device/hidden_layer.hpp"

namespace approxgap::gpu {

// Weights times inputs.
template <class T>
struct ActivateSums {
  static constexpr bool kLeftRowsAreTerms = false;
  static constexpr bool kRightRowsAreTerms = true;
  static constexpr int kTogether = 2;

  HiddenLayer<T> layer;

  [[nodiscard]] APPROXGAP_INLINE ActivateSums of(int slot) const { return {layer.of(slot)}; }

  [[nodiscard]] APPROXGAP_INLINE T fetch(int unit, int /*sample*/) const {
    return layer.unit_quad(unit)[kBiasInQuad];
  }

  APPROXGAP_INLINE void finish(int unit, int sample, T bias, Quad<T> sums) const {
    sums += {bias, bias, bias, bias};
    layer.activate(unit, sample, sums);
  }
};

// The next layer's weights, transposed, times its deltas.
template <class T>
struct PropagateDeltas {
  static constexpr bool kLeftRowsAreTerms = true;
  static constexpr bool kRightRowsAreTerms = true;
  static constexpr int kTogether = 8;

  HiddenLayer<T> layer;

  [[nodiscard]] APPROXGAP_INLINE PropagateDeltas of(int slot) const { return {layer.of(slot)}; }

  [[nodiscard]] APPROXGAP_INLINE Quad<T> fetch(int unit, int sample) const {
    return load_quad(layer.slopes + layer.at(unit, sample));
  }

  APPROXGAP_INLINE void finish(int unit, int sample, const Quad<T>& slopes,
                               const Quad<T>& sums) const {
    store_quad(layer.backward(sums, slopes), layer.deltas + layer.at(unit, sample));
  }
};

// Deltas times inputs, transposed.
template <class T>
struct TakeWeightGradient {
  static constexpr bool kLeftRowsAreTerms = false;
  static constexpr bool kRightRowsAreTerms = false;
  static constexpr int kTogether = 4;

  GradientSink<T> sink;
  int first_weight;
  int row_stride;

  struct OfSlot {
    typename GradientSink<T>::OfSlot sink;
    int first_weight;
    int row_stride;

    [[nodiscard]] APPROXGAP_INLINE auto fetch(int unit, int input) const {
      return sink.fetch(first_weight + unit * row_stride + input);
    }

    APPROXGAP_INLINE void finish(int unit, int input,
                                 const typename GradientSink<T>::Fetched& fetched,
                                 const Quad<T>& sums) const {
      sink.take(first_weight + unit * row_stride + input, fetched, sums);
    }
  };

  [[nodiscard]] APPROXGAP_INLINE OfSlot of(int slot) const {
    return {sink.of(slot), first_weight, row_stride};
  }
};

}  // namespace approxgap::gpu
