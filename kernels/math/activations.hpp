// Activations, within 4 ulp over the whole real line, subnormal results included.
// `backward` multiplies a gradient by the derivative, which it takes from the unit's output.
#pragma once

#include "kernels/math/exponential.hpp"
#include "kernels/math/quotient.hpp"

namespace approxgap {

struct Sigmoid {
  static constexpr const char* kName = "sigmoid";
  static constexpr bool kHasKink = false;
  static constexpr double kMaxSlope = 0.25;

  template <class V>
  APPROXGAP_INLINE static V apply(const V& z) {
    // 1 / (1 + e^-z), with both parts scaled down so that e^-z cannot overflow before the
    // quotient underflows. Outside the clamp the result is exactly 1 or 0.
    constexpr int kShift = kIsSingle<V> ? 32 : 64;
    const V one = splat<V>(kIsSingle<V> ? 0x1p-32 : 0x1p-64);
    const V y = smaller(larger(-z, splat<V>(-40)), splat<V>(kIsSingle<V> ? 105 : 746));
    const Exponential<V> e = split_exponential<kShift>(y);
    return quotient(one, mul_add(e.scale, e.excess, e.scale + one));
  }

  template <class V>
  APPROXGAP_INLINE static V backward(const V& gradient, const V& output) {
    return gradient * (output * (splat<V>(1) - output));
  }
};

struct Relu {
  static constexpr const char* kName = "relu";
  static constexpr bool kHasKink = true;
  static constexpr double kMaxSlope = 1;

  template <class V>
  APPROXGAP_INLINE static V apply(const V& z) {
    return larger(z, splat<V>(0));
  }

  template <class V>
  APPROXGAP_INLINE static V backward(const V& gradient, const V& output) {
    return if_positive(output, gradient, splat<V>(0));
  }
};

struct Tanh {
  static constexpr const char* kName = "tanh";
  static constexpr bool kHasKink = false;
  static constexpr double kMaxSlope = 1;

  template <class V>
  APPROXGAP_INLINE static V apply(const V& z) {
    // t / (t + 2) with t = e^2z - 1, which keeps its relative accuracy near zero.
    const V y = smaller(larger(z + z, splat<V>(-40)), splat<V>(40));
    const Exponential<V> e = split_exponential<0>(y);
    const V t = mul_add(e.scale, e.excess, e.scale - splat<V>(1));
    return quotient(t, t + splat<V>(2));
  }

  template <class V>
  APPROXGAP_INLINE static V backward(const V& gradient, const V& output) {
    return gradient * mul_add(-output, output, splat<V>(1));
  }
};

enum class Activation { kSigmoid, kRelu, kTanh };
constexpr int kActivationCount = 3;

template <Activation kActivation>
APPROXGAP_INLINE constexpr auto activation_type() {
  if constexpr (kActivation == Activation::kSigmoid) {
    return Sigmoid{};
  } else if constexpr (kActivation == Activation::kRelu) {
    return Relu{};
  } else {
    return Tanh{};
  }
}

template <Activation kActivation>
using ActivationType = decltype(activation_type<kActivation>());

#ifndef __CUDACC_RTC__
// Calls `visitor` with a value of the activation's type.
template <int kIndex = 0, class Visitor>
auto visit_activation(Activation activation, Visitor&& visitor) {
  if constexpr (kIndex + 1 < kActivationCount) {
    if (static_cast<int>(activation) != kIndex) {
      return visit_activation<kIndex + 1>(activation, visitor);
    }
  }
  return visitor(ActivationType<static_cast<Activation>(kIndex)>{});
}
#endif

}  // namespace approxgap
