// Four neighbouring values, which a GPU moves with one instruction.
#pragma once

#include "kernels/math/scalar.hpp"

namespace approxgap::gpu {

constexpr int kQuad = 4;

template <class T>
struct alignas(16) Quad {
  T values[kQuad];

  APPROXGAP_INLINE T& operator[](int index) { return values[index]; }
  APPROXGAP_INLINE const T& operator[](int index) const { return values[index]; }

  APPROXGAP_INLINE void operator+=(const Quad& other) {
    APPROXGAP_UNROLL
    for (int k = 0; k < kQuad; ++k) values[k] += other[k];
  }
};

template <class T>
APPROXGAP_INLINE Quad<T> load_quad(const T* from) {
#ifdef __CUDA_ARCH__
  return *reinterpret_cast<const Quad<T>*>(from);
#else
  return {from[0], from[1], from[2], from[3]};
#endif
}

template <class T>
APPROXGAP_INLINE void store_quad(const Quad<T>& quad, T* to) {
#ifdef __CUDA_ARCH__
  *reinterpret_cast<Quad<T>*>(to) = quad;
#else
  for (int k = 0; k < kQuad; ++k) to[k] = quad[k];
#endif
}

}  // namespace approxgap::gpu
