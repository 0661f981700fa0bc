// Arithmetic in any binary format no wider than fp64, by the rules of IEEE 754: round to nearest,
// ties to even, with subnormals and infinities. Values are held in doubles.
#pragma once

#include "kernels/math/scalar.hpp"

namespace approxgap {

struct NumberFormat {
  int significand_bits = 53;  // with the hidden one
  int exponent_bits = 11;

  [[nodiscard]] APPROXGAP_INLINE constexpr bool is_fp64() const {
    return significand_bits == 53 && exponent_bits == 11;
  }

  // Rounding first to fp64 is harmless if that has over twice the bits, subnormals included.
  [[nodiscard]] APPROXGAP_INLINE constexpr bool can_round_twice() const {
    return significand_bits > 25 || exponent_bits == 11;
  }
};

APPROXGAP_INLINE constexpr NumberFormat fp32_format() { return {24, 8}; }

APPROXGAP_INLINE constexpr NumberFormat narrower(NumberFormat a, NumberFormat b) {
  return {a.significand_bits < b.significand_bits ? a.significand_bits : b.significand_bits,
          a.exponent_bits < b.exponent_bits ? a.exponent_bits : b.exponent_bits};
}

// `excess` has the sign of the exact result minus `value`. It settles what only looks like a tie.
template <class V>
APPROXGAP_INLINE V round_to_format(const V& value, NumberFormat format, const V& excess) {
  const int bits = format.significand_bits;
  const int top = (1 << (format.exponent_bits - 1)) - 1;
  const V infinity(power_of_two(1024));
  const V binade =
      smaller(larger(and_bits(value, infinity), V(power_of_two(1 - top))), V(power_of_two(1023)));
  // Flipping the exponent's bits gives 2 / binade.
  const V units = value * xor_bits(binade, infinity) * V(power_of_two(bits - 2));
  V whole = nearest_whole(units);
  if (format.can_round_twice()) {
    const V away = (units - whole) + (units - whole);
    const V past_the_tie = if_positive(away * excess, whole + away, whole);
    whole = if_positive(V(1.0) - magnitude(away), whole, past_the_tie);
  }
  const V result = whole * V(power_of_two(1 - bits)) * binade;
  const V largest((2 - power_of_two(1 - bits)) * power_of_two(top));
  return if_positive(magnitude(result) - largest, result * infinity, result);
}

template <class V>
APPROXGAP_INLINE V round_to_format(const V& value, NumberFormat format) {
  return round_to_format(value, format, V(0.0));
}

// A lane type whose every operation is rounded, to the narrower of its operands' formats.
template <class V>
struct Rounded {
  V value;
  NumberFormat format;

  APPROXGAP_INLINE explicit Rounded(double constant) : value(constant) {}
  APPROXGAP_INLINE Rounded(const V& held, NumberFormat its_format)
      : value(held), format(its_format) {}
};

template <class V>
struct LaneTraits<Rounded<V>> {
  using Scalar = double;
};

template <class V>
APPROXGAP_INLINE Rounded<V> rounded(const V& value, NumberFormat format) {
  return {round_to_format(value, format), format};
}

// Scales a tiny number up, so that the error of an operation on it does not underflow.
template <class V>
APPROXGAP_INLINE V gain_for(const V& value) {
  return if_positive(V(0x1p-700) - magnitude(value), V(0x1p200), V(1.0));
}

template <class V>
APPROXGAP_INLINE Rounded<V> operator+(const Rounded<V>& a, const Rounded<V>& b) {
  const NumberFormat format = narrower(a.format, b.format);
  const V sum = a.value + b.value;
  if (!format.can_round_twice()) return rounded(sum, format);
  const V from_b = sum - a.value;
  return {round_to_format(sum, format, (a.value - (sum - from_b)) + (b.value - from_b)), format};
}

template <class V>
APPROXGAP_INLINE Rounded<V> operator*(const Rounded<V>& a, const Rounded<V>& b) {
  const NumberFormat format = narrower(a.format, b.format);
  const V product = a.value * b.value;
  if (!format.can_round_twice()) return rounded(product, format);
  const V gain = gain_for(product);
  const V excess = fused_mul_add(a.value * gain, b.value, -product * gain);
  return {round_to_format(product, format, excess), format};
}

template <class V>
APPROXGAP_INLINE Rounded<V> operator/(const Rounded<V>& a, const Rounded<V>& b) {
  const NumberFormat format = narrower(a.format, b.format);
  const V ratio = a.value / b.value;
  const V gain = gain_for(a.value);
  const V remainder = fused_mul_add(-ratio * gain, b.value, a.value * gain);
  return {round_to_format(ratio, format, if_positive(b.value, remainder, -remainder)), format};
}

template <class V>
APPROXGAP_INLINE Rounded<V> square_root(const Rounded<V>& a) {
  const V root = square_root(a.value);
  const V gain = gain_for(a.value);
  const V excess = fused_mul_add(-root * gain, root * gain, a.value * gain * gain);
  return {round_to_format(root, a.format, excess), a.format};
}

template <class V>
APPROXGAP_INLINE Rounded<V> operator-(const Rounded<V>& a) {
  return {-a.value, a.format};
}

template <class V>
APPROXGAP_INLINE Rounded<V> operator-(const Rounded<V>& a, const Rounded<V>& b) {
  return a + -b;
}

// Rounds twice: these formats have no fused operation.
template <class V>
APPROXGAP_INLINE Rounded<V> mul_add(const Rounded<V>& a, const Rounded<V>& b, const Rounded<V>& c) {
  return a * b + c;
}

template <class V>
APPROXGAP_INLINE Rounded<V> larger(const Rounded<V>& a, const Rounded<V>& b) {
  return {larger(a.value, b.value), narrower(a.format, b.format)};
}

template <class V>
APPROXGAP_INLINE Rounded<V> if_positive(const Rounded<V>& test, const Rounded<V>& yes,
                                        const Rounded<V>& no) {
  return {if_positive(test.value, yes.value, no.value), test.format};
}

}  // namespace approxgap
