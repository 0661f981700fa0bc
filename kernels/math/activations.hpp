// The activations. Each has
//
//   apply(z)                    for Rounded lanes, with every operation of its formula rounded
//   backward(gradient, output)  the gradient times the derivative
//   bend(output, slope)         the second derivative
//
// Sigmoid and tanh are within 4 ulp over the whole real line, subnormal results included.
#pragma once

#include "kernels/math/number_format.hpp"
#include "kernels/math/quotient.hpp"
#include "kernels/math/sine.hpp"

namespace approxgap {

struct UsualActivation {
  static constexpr bool kHasKink = false;
  static constexpr bool kIsMonotone = true;
  static constexpr double kMaxSlope = 1;

  // If so, the output does not tell the derivative: a kernel multiplies by slope(z) as well.
  static constexpr bool kNeedsInput = false;
};

struct Sigmoid : UsualActivation {
  static constexpr const char* kName = "sigmoid";
  static constexpr double kMaxSlope = 0.25;

  // 1 / (1 + e^-z), with both parts scaled down so that e^-z cannot overflow before the
  // quotient underflows.
  template <class V>
  APPROXGAP_INLINE static V apply(const V& z) {
    const V one = splat<V>(kIsSingle<V> ? 0x1p-32 : 0x1p-64);
    const Exponential<V> e = scaled_decay(z);
    return quotient(one, mul_add(e.scale, e.excess, e.scale + one));
  }

  template <class V>
  APPROXGAP_INLINE static Rounded<V> apply(const Rounded<V>& z) {
    const Exponential<V> e = scaled_decay(z.value);
    const Rounded<V> one(1);
    return one / (one + rounded(mul_add(e.scale, e.excess, e.scale) * V(0x1p64), z.format));
  }

  template <class V>
  APPROXGAP_INLINE static V backward(const V& gradient, const V& output) {
    return gradient * (output * (splat<V>(1) - output));
  }

  template <class V>
  APPROXGAP_INLINE static V bend(const V& output, const V& slope) {
    return slope * mul_add(splat<V>(-2), output, splat<V>(1));
  }

 private:
  // Outside the clamp the sigmoid is exactly 1 or 0.
  template <class V>
  APPROXGAP_INLINE static Exponential<V> scaled_decay(const V& z) {
    return split_exponential<(kIsSingle<V> ? 32 : 64)>(
        smaller(larger(-z, splat<V>(-40)), splat<V>(kIsSingle<V> ? 105 : 746)));
  }
};

struct Relu : UsualActivation {
  static constexpr const char* kName = "relu";
  static constexpr bool kHasKink = true;

  template <class V>
  APPROXGAP_INLINE static V apply(const V& z) {
    return larger(z, splat<V>(0));
  }

  template <class V>
  APPROXGAP_INLINE static V backward(const V& gradient, const V& output) {
    return if_positive(output, gradient, splat<V>(0));
  }

  template <class V>
  APPROXGAP_INLINE static V bend(const V& /*output*/, const V& /*slope*/) {
    return splat<V>(0);
  }
};

struct Tanh : UsualActivation {
  static constexpr const char* kName = "tanh";

  template <class V>
  APPROXGAP_INLINE static V apply(const V& z) {
    // t / (t + 2) with t = e^2z - 1, which keeps its relative accuracy near zero.
    const V y = smaller(larger(z + z, splat<V>(-40)), splat<V>(40));
    const Exponential<V> e = split_exponential<0>(y);
    const V t = mul_add(e.scale, e.excess, e.scale - splat<V>(1));
    return quotient(t, t + splat<V>(2));
  }

  template <class V>
  APPROXGAP_INLINE static Rounded<V> apply(const Rounded<V>& z) {
    return rounded(apply(z.value), z.format);
  }

  template <class V>
  APPROXGAP_INLINE static V backward(const V& gradient, const V& output) {
    return gradient * mul_add(-output, output, splat<V>(1));
  }

  template <class V>
  APPROXGAP_INLINE static V bend(const V& output, const V& slope) {
    return splat<V>(-2) * output * slope;
  }
};

// The same function as (1 + tanh(z / 2)) / 2, which saturates as early near 0 as near 1.
struct SigmoidByTanh : Sigmoid {
  static constexpr const char* kName = "sigmoid_tanh";

  template <class V>
  APPROXGAP_INLINE static V apply(const V& z) {
    const V half = splat<V>(0.5);
    return mul_add(half, Tanh::apply(half * z), half);
  }
};

struct Sine : UsualActivation {
  static constexpr const char* kName = "sine";
  static constexpr bool kIsMonotone = false;
  static constexpr bool kNeedsInput = true;

  template <class V>
  APPROXGAP_INLINE static V apply(const V& z, double half_turns = 0) {
    return shifted_sine(z, half_turns);
  }

  template <class V>
  APPROXGAP_INLINE static Rounded<V> apply(const Rounded<V>& z, double half_turns = 0) {
    return rounded(shifted_sine(z.value, half_turns), z.format);
  }

  template <class V>
  APPROXGAP_INLINE static V slope(const V& z) {
    return apply(z, 0.5);
  }

  template <class V>
  APPROXGAP_INLINE static V backward(const V& gradient, const V& /*output*/) {
    return gradient;
  }

  template <class V>
  APPROXGAP_INLINE static V bend(const V& output, const V& /*slope*/) {
    return -output;
  }
};

enum class Activation { kSigmoid, kRelu, kTanh, kSigmoidByTanh, kSine };
constexpr int kActivationCount = 5;

template <int kIndex, class First, class... Rest>
APPROXGAP_INLINE constexpr auto type_at() {
  if constexpr (kIndex == 0) {
    return First{};
  } else {
    return type_at<kIndex - 1, Rest...>();
  }
}

template <Activation kActivation>
using ActivationType =
    decltype(type_at<static_cast<int>(kActivation), Sigmoid, Relu, Tanh, SigmoidByTanh, Sine>());

// Calls `visitor`, which may be for the host alone, with a value of the activation's type.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <int kIndex = 0, class Visitor>
APPROXGAP_INLINE auto visit_activation(Activation activation, const Visitor& visitor) {
  if constexpr (kIndex + 1 < kActivationCount) {
    if (static_cast<int>(activation) != kIndex) {
      return visit_activation<kIndex + 1>(activation, visitor);
    }
  }
  return visitor(ActivationType<static_cast<Activation>(kIndex)>{});
}

}  // namespace approxgap
