// Emulated arithmetic, against exact rational arithmetic.
#include "kernels/math/number_format.hpp"

#include <gtest/gtest.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <random>

namespace approxgap::testing {
namespace {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

// whole * 2^exponent. An odd `whole` of hundreds of bits stands for anything strictly between its
// neighbours.
struct Exact {
  Integer whole;
  int exponent;
};

Exact exact(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return {static_cast<long long>(std::ldexp(fraction, 53)), exponent - 53};
}

Exact exact_sum(const Exact& a, const Exact& b) {
  const int exponent = std::min(a.exponent, b.exponent);
  return {a.whole * (Integer(1) << (a.exponent - exponent)) +
              b.whole * (Integer(1) << (b.exponent - exponent)),
          exponent};
}

Exact exact_ratio(const Exact& a, const Exact& b) {
  const Integer scaled = abs(a.whole) << 300;
  const Integer size = scaled / abs(b.whole) * 2 + (scaled % b.whole != 0 ? 1 : 0);
  return {size * a.whole.sign() * b.whole.sign(), a.exponent - b.exponent - 301};
}

Exact exact_root(const Exact& a) {
  const int shift = 600 + (a.exponent & 1);
  Integer remainder;
  const Integer root = sqrt(a.whole << shift, remainder);
  return {root * 2 + (remainder != 0 ? 1 : 0), (a.exponent - shift) / 2 - 1};
}

double correctly_rounded(const Exact& value, NumberFormat format) {
  if (value.whole == 0) return 0;
  const Integer size = abs(value.whole) << 64;
  const int top = (1 << (format.exponent_bits - 1)) - 1;
  const int unit = std::max(static_cast<int>(msb(size)) + value.exponent - 64, 1 - top) -
                   (format.significand_bits - 1);
  const int dropped = unit - (value.exponent - 64);
  Integer units = size >> dropped;
  const Integer twice_the_rest = (size - (units << dropped)) * 2;
  const Integer one = Integer(1) << dropped;
  if (twice_the_rest > one || (twice_the_rest == one && units % 2 == 1)) ++units;
  const double result = std::ldexp(units.convert_to<double>(), unit);
  return value.whole.sign() * (result >= std::ldexp(1, top + 1) ? HUGE_VAL : result);
}

// Runs of equal bits make ties and near-ties common.
double random_number(std::mt19937_64& generator, NumberFormat format) {
  std::uint64_t bits = generator();
  for (int thinning = static_cast<int>(generator() % 5); thinning > 0; --thinning)
    bits &= generator();
  if (generator() % 2 == 0) bits = ~bits;
  const int top = (1 << (format.exponent_bits - 1)) - 1;
  const int reach = generator() % 2 == 0 ? std::min(top, format.significand_bits / 2 + 1)
                                         : top + format.significand_bits;
  const int exponent = std::min(top, static_cast<int>(generator() % (2 * reach + 1)) - reach);
  const double value = correctly_rounded({Integer(bits >> 11 | 1ULL << 52), exponent - 52}, format);
  return std::isfinite(value) && value != 0 ? (generator() % 2 == 0 ? value : -value) : 1;
}

TEST(NumberFormat, EveryOperationIsCorrectlyRoundedInEveryFormat) {
  std::mt19937_64 generator(5);
  for (int bits = 4; bits <= 53; ++bits) {
    for (const int exponent_bits : {2, 5, 8, 10, 11}) {
      const NumberFormat format{bits, exponent_bits};
      for (int trial = 0; trial < 300; ++trial) {
        const Rounded<double> a(random_number(generator, format), format);
        const Rounded<double> b(random_number(generator, format), format);
        const Exact x = exact(a.value);
        const Exact y = exact(b.value);
        const std::array found{(a + b).value, (a * b).value, (a / b).value,
                               square_root(Rounded(std::abs(a.value), format)).value};
        const std::array expected{
            correctly_rounded(exact_sum(x, y), format),
            correctly_rounded({x.whole * y.whole, x.exponent + y.exponent}, format),
            correctly_rounded(exact_ratio(x, y), format),
            correctly_rounded(exact_root({abs(x.whole), x.exponent}), format)};
        ASSERT_EQ(found, expected) << "e" << exponent_bits << "m" << bits - 1 << std::hexfloat
                                   << " " << a.value << " " << b.value;
      }
    }
  }
}

// fp64 rounds this sum to a tie of the narrower format, which would then go down to even.
TEST(NumberFormat, DoesNotRoundTwice) {
  const NumberFormat format{40, 11};
  EXPECT_EQ((Rounded(1.0, format) + Rounded(0x1p-40 + 0x1p-70, format)).value, 1 + 0x1p-39);
}

TEST(NumberFormat, Fp16HasItsPublishedLimits) {
  const NumberFormat fp16{11, 5};
  EXPECT_EQ(round_to_format(65519.0, fp16), 65504);
  EXPECT_EQ(round_to_format(-65520.0, fp16), -HUGE_VAL);
  EXPECT_EQ(round_to_format(0x1.01p-25, fp16), 0x1p-24);
  EXPECT_EQ(round_to_format(0x1p-25, fp16), 0);
  EXPECT_TRUE(std::isnan(round_to_format(std::nan(""), fp16)));
}

}  // namespace
}  // namespace approxgap::testing
