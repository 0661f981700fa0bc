// One hidden layer in a layered step. Its outputs and deltas are in global memory, with a row of
// samples for each unit. Units that pad the layer have no output, so their weights stay zero.
#pragma once

#include "kernels/cuda/device/matrix_product.hpp"
#include "kernels/math/activations.hpp"
#include "kernels/math/rounding.hpp"

namespace approxgap::gpu {

// Each unit has a quad of parameters: its bias, and in the first layer the coordinates' weights.
constexpr int kBiasInQuad = kQuad - 1;

// The last layer's quads are followed by one for each output weight, and one for the output's bias.
APPROXGAP_INLINE constexpr int output_quad(int first_quad, int padded_units, int input) {
  return first_quad + (padded_units + input) * kQuad;
}

template <class T>
struct HiddenLayer {
  Matrices<T> weights;  // all of a model's, as the products take them
  int first_quad;
  int units;
  int padded_units;
  int samples;
  long long slot_stride;
  T* outputs;
  T* slopes;  // the outputs again, unless the activation needs its input
  T* deltas;
  Activation activation;
  int operand_bits;

  [[nodiscard]] APPROXGAP_INLINE int output_place(int input) const {
    return output_quad(first_quad, padded_units, input);
  }

  // The other functions are for what this gives.
  [[nodiscard]] APPROXGAP_INLINE HiddenLayer of(int slot) const {
    HiddenLayer own = *this;
    own.weights.data = weights.of(slot);
    own.outputs += slot * slot_stride;
    own.slopes += slot * slot_stride;
    own.deltas += slot * slot_stride;
    return own;
  }

  [[nodiscard]] APPROXGAP_INLINE int at(int unit, int sample) const {
    return unit * samples + sample;
  }

  [[nodiscard]] APPROXGAP_INLINE const T* unit_quad(int unit) const {
    return weights.data + first_quad + unit * kQuad;
  }

  APPROXGAP_INLINE void activate(int unit, int sample, const Quad<T>& sums) const {
    Quad<T> values;
    visit_activation(activation, [&](auto type) {
      using Act = decltype(type);
      if constexpr (Act::kNeedsInput) {
        APPROXGAP_UNROLL
        for (int s = 0; s < kQuad; ++s) values[s] = Act::slope(sums[s]);
        store_quad(values, slopes + at(unit, sample));
      }
      APPROXGAP_UNROLL
      for (int s = 0; s < kQuad; ++s) values[s] = Act::apply(sums[s]);
    });
    store_quad(unit < units ? rounded(values) : Quad<T>{}, outputs + at(unit, sample));
  }

  // The deltas, from the gradient by the outputs and from what `slopes` holds.
  [[nodiscard]] APPROXGAP_INLINE Quad<T> backward(Quad<T> gradient, const Quad<T>& held) const {
    visit_activation(activation, [&](auto type) {
      using Act = decltype(type);
      APPROXGAP_UNROLL
      for (int s = 0; s < kQuad; ++s)
        gradient[s] =
            Act::kNeedsInput ? gradient[s] * held[s] : Act::backward(gradient[s], held[s]);
    });
    return rounded(gradient);
  }

 private:
  [[nodiscard]] APPROXGAP_INLINE Quad<T> rounded(Quad<T> values) const {
    if (kIsSingle<T> && operand_bits != 0) {
      APPROXGAP_UNROLL
      for (int s = 0; s < kQuad; ++s) values[s] = round_to_bits(values[s], operand_bits);
    }
    return values;
  }
};

}  // namespace approxgap::gpu
