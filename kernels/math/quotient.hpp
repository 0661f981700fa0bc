// Division without branches, for a divisor whose reciprocal is a normal number. CUDA's own
// division tests for the other cases each time, which cuts unrolled code into short serial pieces.
#pragma once

#include "kernels/math/scalar.hpp"

namespace approxgap {

// The GPU's estimates. On the host they are as rough, so that tests cover the refinement.
APPROXGAP_INLINE float reciprocal_estimate(float divisor) {
#ifdef __CUDA_ARCH__
  float estimate;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(divisor));
  return estimate;
#else
  return (1 + 0x1p-22F) / divisor;
#endif
}

APPROXGAP_INLINE double reciprocal_estimate(double divisor) {
#ifdef __CUDA_ARCH__
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(divisor));
  return estimate;
#else
  return (1 + 0x1p-18) / divisor;
#endif
}

template <class T>
APPROXGAP_INLINE T quotient(T dividend, T divisor) {
  T reciprocal = reciprocal_estimate(divisor);
  if constexpr (!kIsSingle<T>) {
    reciprocal = mul_add(mul_add(-divisor, reciprocal, T(1)), reciprocal, reciprocal);
  }
  const T estimate = dividend * reciprocal;
  return mul_add(mul_add(-divisor, estimate, dividend), reciprocal, estimate);
}

}  // namespace approxgap
