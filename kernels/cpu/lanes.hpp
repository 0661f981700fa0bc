// A few SIMD registers that act as one number, for the maths in kernels/math. Several registers
// side by side give the processor independent chains of work.
#pragma once

#include <hwy/highway.h>

#include "kernels/math/scalar.hpp"

#define APPROXGAP_UNROLL_FULLY _Pragma("GCC unroll 32")

namespace approxgap::cpu::APPROXGAP_ISA {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;

template <class T>
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag<T>()));

constexpr int kVectorRegisters = HWY_ARCH_X86 && HWY_TARGET != HWY_AVX3 ? 16 : 32;

template <class T, int kCount = 1>
struct Lanes {
  hn::Vec<Tag<T>> part[kCount];

  Lanes() = default;

  APPROXGAP_INLINE explicit Lanes(T value) {
    APPROXGAP_UNROLL_FULLY
    for (int k = 0; k < kCount; ++k) part[k] = hn::Set(Tag<T>(), value);
  }

  APPROXGAP_INLINE static Lanes load(const T* from) {
    Lanes result;
    APPROXGAP_UNROLL_FULLY
    for (int k = 0; k < kCount; ++k) result.part[k] = hn::LoadU(Tag<T>(), from + k * kLanes<T>);
    return result;
  }

  APPROXGAP_INLINE void store(T* to) const {
    APPROXGAP_UNROLL_FULLY
    for (int k = 0; k < kCount; ++k) hn::StoreU(part[k], Tag<T>(), to + k * kLanes<T>);
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): a signature cannot stand in parentheses
#define APPROXGAP_LANEWISE(signature, expression)                 \
  template <class T, int kCount, class V = Lanes<T, kCount>>      \
  APPROXGAP_INLINE Lanes<T, kCount> signature {                   \
    Lanes<T, kCount> result;                                      \
    APPROXGAP_UNROLL_FULLY                                        \
    for (int k = 0; k < kCount; ++k) result.part[k] = expression; \
    return result;                                                \
  }

// NOLINTEND(bugprone-macro-parentheses)

APPROXGAP_LANEWISE(operator+(const Lanes<T, kCount>& a, const V& b), hn::Add(a.part[k], b.part[k]))
APPROXGAP_LANEWISE(operator-(const Lanes<T, kCount>& a, const V& b), hn::Sub(a.part[k], b.part[k]))
APPROXGAP_LANEWISE(operator*(const Lanes<T, kCount>& a, const V& b), hn::Mul(a.part[k], b.part[k]))
APPROXGAP_LANEWISE(operator/(const Lanes<T, kCount>& a, const V& b), hn::Div(a.part[k], b.part[k]))
APPROXGAP_LANEWISE(operator-(const Lanes<T, kCount>& a), hn::Neg(a.part[k]))
APPROXGAP_LANEWISE(square_root(const Lanes<T, kCount>& a), hn::Sqrt(a.part[k]))
APPROXGAP_LANEWISE(smaller(const Lanes<T, kCount>& a, const V& b), hn::Min(a.part[k], b.part[k]))
APPROXGAP_LANEWISE(larger(const Lanes<T, kCount>& a, const V& b), hn::Max(a.part[k], b.part[k]))
APPROXGAP_LANEWISE(mul_add(const Lanes<T, kCount>& a, const V& b, const V& c),
                   hn::MulAdd(a.part[k], b.part[k], c.part[k]))
APPROXGAP_LANEWISE(if_positive(const Lanes<T, kCount>& test, const Lanes<T, kCount>& yes,
                               const Lanes<T, kCount>& no),
                   hn::IfThenElse(hn::Gt(test.part[k], hn::Zero(Tag<T>())), yes.part[k],
                                  no.part[k]))
APPROXGAP_LANEWISE(low_bits_as_exponent(const Lanes<T, kCount>& a),
                   hn::BitCast(Tag<T>(), hn::ShiftLeft<kMantissaBits<T>>(hn::BitCast(
                                             hn::RebindToUnsigned<Tag<T>>(), a.part[k]))))
APPROXGAP_LANEWISE(nearest_whole(const Lanes<T, kCount>& a), hn::Round(a.part[k]))
APPROXGAP_LANEWISE(magnitude(const Lanes<T, kCount>& a), hn::Abs(a.part[k]))
APPROXGAP_LANEWISE(and_bits(const Lanes<T, kCount>& a, const V& b), hn::And(a.part[k], b.part[k]))
APPROXGAP_LANEWISE(xor_bits(const Lanes<T, kCount>& a, const V& b), hn::Xor(a.part[k], b.part[k]))
#undef APPROXGAP_LANEWISE

template <int kCount, class V = Lanes<double, kCount>>
APPROXGAP_INLINE Lanes<double, kCount> fused_mul_add(const Lanes<double, kCount>& a, const V& b,
                                                     const V& c) {
  if constexpr (HWY_NATIVE_FMA) return mul_add(a, b, c);
  double lanes[3][kCount * kLanes<double>];
  a.store(lanes[0]);
  b.store(lanes[1]);
  c.store(lanes[2]);
  for (int k = 0; k < kCount * kLanes<double>; ++k)
    lanes[0][k] = approxgap::fused_mul_add(lanes[0][k], lanes[1][k], lanes[2][k]);
  return V::load(lanes[0]);
}

// Positive in the first `count` lanes alone.
template <class T, int kCount>
APPROXGAP_INLINE Lanes<T, kCount> first_lanes(int count) {
  Lanes<T, kCount> index;
  for (int k = 0; k < kCount; ++k)
    index.part[k] = hn::Iota(Tag<T>(), static_cast<T>(k * kLanes<T>));
  return Lanes<T, kCount>(static_cast<T>(count)) - index;
}

template <class T, int kCount>
APPROXGAP_INLINE Lanes<T, kCount> quotient(Lanes<T, kCount> dividend, Lanes<T, kCount> divisor) {
  return dividend / divisor;
}

// These two add all the registers of a value into one.
template <class T, int kCount>
APPROXGAP_INLINE Lanes<T> add_products(const Lanes<T, kCount>& a, const Lanes<T, kCount>& b,
                                       Lanes<T> sum) {
  APPROXGAP_UNROLL_FULLY
  for (int k = 0; k < kCount; ++k) sum.part[0] = hn::MulAdd(a.part[k], b.part[k], sum.part[0]);
  return sum;
}

template <class T, int kCount>
APPROXGAP_INLINE Lanes<T> add_parts(const Lanes<T, kCount>& a, Lanes<T> sum) {
  APPROXGAP_UNROLL_FULLY
  for (int k = 0; k < kCount; ++k) sum.part[0] = hn::Add(a.part[k], sum.part[0]);
  return sum;
}

// Writes the sum over the lanes of each of `vectors` to `sums`, which has room for whole
// vectors. Each sum is the same pairwise tree, whatever its place and its neighbours.
template <class T, int kCount, int kPartials = kLanes<T>>
APPROXGAP_INLINE void sum_lanes(const Lanes<T> (&vectors)[kCount], T* sums) {
  if constexpr (kPartials == 1) {
    APPROXGAP_UNROLL_FULLY
    for (int k = 0; k < kCount; ++k) vectors[k].store(sums + k * kLanes<T>);
  } else {
    Lanes<T> folded[ceil_div(kCount, 2)];
    APPROXGAP_UNROLL_FULLY
    for (int k = 0; k < kCount; k += 2) {
      const auto low = vectors[k].part[0];
      const auto high = vectors[k + 1 < kCount ? k + 1 : k].part[0];
      folded[k / 2].part[0] =
          hn::Add(ConcatEven(Tag<T>(), high, low), ConcatOdd(Tag<T>(), high, low));
    }
    sum_lanes<T, ceil_div(kCount, 2), kPartials / 2>(folded, sums);
  }
}

}  // namespace approxgap::cpu::APPROXGAP_ISA

template <class T, int kCount>
struct approxgap::LaneTraits<approxgap::cpu::APPROXGAP_ISA::Lanes<T, kCount>> {
  using Scalar = T;
};
