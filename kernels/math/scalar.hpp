// The lane operations that kernels/math is written over, for plain float and double.
// kernels/cpu/lanes.hpp supplies the same set for SIMD registers.
// NVRTC reads these headers too, so they include nothing from the standard library.
#pragma once

#ifdef __CUDACC_RTC__
#define APPROXGAP_INLINE __device__ __forceinline__
#elif defined(__CUDACC__)
#define APPROXGAP_INLINE __host__ __device__ __forceinline__
#define APPROXGAP_NOT_INLINE __host__ __device__ __noinline__
#else
#define APPROXGAP_INLINE __attribute__((always_inline)) inline
#define APPROXGAP_NOT_INLINE __attribute__((noinline))
#endif

#ifdef __CUDA_ARCH__
#define APPROXGAP_UNROLL _Pragma("unroll")
#define APPROXGAP_UNROLL_TWICE _Pragma("unroll 2")
#define APPROXGAP_UNROLL_FOUR_TIMES _Pragma("unroll 4")
#define APPROXGAP_NO_UNROLL _Pragma("unroll 1")
#define APPROXGAP_INLINE_LAMBDA
#else
#define APPROXGAP_UNROLL
#define APPROXGAP_UNROLL_TWICE
#define APPROXGAP_UNROLL_FOUR_TIMES
#define APPROXGAP_NO_UNROLL
#define APPROXGAP_INLINE_LAMBDA __attribute__((always_inline))
#endif

#ifndef __CUDACC_RTC__
#include <cmath>
#include <cstring>
#endif

namespace approxgap {

template <class V>
struct LaneTraits {
  using Scalar = V;
};
template <class V>
using ScalarOf = typename LaneTraits<V>::Scalar;

template <class V>
constexpr bool kIsSingle = sizeof(ScalarOf<V>) == 4;

template <class V>
constexpr int kMantissaBits = kIsSingle<V> ? 23 : 52;

template <class V>
APPROXGAP_INLINE V splat(double value) {
  return V(static_cast<ScalarOf<V>>(value));
}

APPROXGAP_INLINE float mul_add(float a, float b, float c) { return fmaf(a, b, c); }
APPROXGAP_INLINE double mul_add(double a, double b, double c) { return fma(a, b, c); }
APPROXGAP_INLINE float square_root(float a) { return sqrtf(a); }
APPROXGAP_INLINE double square_root(double a) { return sqrt(a); }
APPROXGAP_INLINE float smaller(float a, float b) { return fminf(a, b); }
APPROXGAP_INLINE double smaller(double a, double b) { return fmin(a, b); }
APPROXGAP_INLINE float larger(float a, float b) { return fmaxf(a, b); }
APPROXGAP_INLINE double larger(double a, double b) { return fmax(a, b); }

APPROXGAP_INLINE float nearest_whole(float a) { return rintf(a); }
APPROXGAP_INLINE double nearest_whole(double a) { return rint(a); }
APPROXGAP_INLINE double magnitude(double a) { return fabs(a); }

// SIMD lanes may round mul_add twice; they never do this.
APPROXGAP_INLINE double fused_mul_add(double a, double b, double c) { return fma(a, b, c); }

template <class V>
APPROXGAP_INLINE V load_lanes(const double* from) {
  if constexpr (requires { V::load(from); }) {
    return V::load(from);
  } else {
    return *from;
  }
}

template <class V>
APPROXGAP_INLINE void store_lanes(const V& value, double* to) {
  if constexpr (requires { value.store(to); }) {
    value.store(to);
  } else {
    *to = value;
  }
}

template <class T>
APPROXGAP_INLINE T if_positive(T test, T yes, T no) {
  return test > T(0) ? yes : no;
}

template <class To, class From>
APPROXGAP_INLINE To same_bits_as(From value) {
  To result = 0;
  memcpy(&result, &value, sizeof result);
  return result;
}

// Moves the lowest bits of the significand into the exponent field.
APPROXGAP_INLINE float low_bits_as_exponent(float a) {
  return same_bits_as<float>(same_bits_as<unsigned>(a) << kMantissaBits<float>);
}
APPROXGAP_INLINE double low_bits_as_exponent(double a) {
  return same_bits_as<double>(same_bits_as<unsigned long long>(a) << kMantissaBits<double>);
}

APPROXGAP_INLINE double and_bits(double a, double b) {
  return same_bits_as<double>(same_bits_as<long long>(a) & same_bits_as<long long>(b));
}
APPROXGAP_INLINE double xor_bits(double a, double b) {
  return same_bits_as<double>(same_bits_as<long long>(a) ^ same_bits_as<long long>(b));
}

// For exponents from -1022; 1024 gives infinity.
APPROXGAP_INLINE double power_of_two(int exponent) {
  return same_bits_as<double>((exponent + 1023LL) << kMantissaBits<double>);
}

APPROXGAP_INLINE bool is_finite(double a) { return fabs(a) <= 1.7976931348623157e308; }

template <class T>
APPROXGAP_INLINE constexpr T ceil_div(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
APPROXGAP_INLINE constexpr T round_up(T value, T multiple) {
  return ceil_div(value, multiple) * multiple;
}

}  // namespace approxgap
