#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include "benchmarks/peak.hpp"
#include "host/common/stopwatch.hpp"

namespace approxgap::benchmarks {
namespace {

constexpr int kItems = 1 << 23;
constexpr int kChains = 8;
constexpr int kRounds = 8192;

template <class T>
struct MultiplyAdd {
  T factor;

  __host__ __device__ T operator()(int item) const {
    T chains[kChains];
    for (int k = 0; k < kChains; ++k) chains[k] = static_cast<T>(item + k);
    for (int round = 0; round < kRounds; round += 32) {
      APPROXGAP_UNROLL
      for (int k = 0; k < 32 * kChains; ++k)
        chains[k % kChains] = mul_add(chains[k % kChains], factor, factor);
    }
    T sum = 0;
    for (const T chain : chains) sum += chain;
    return sum;
  }
};

}  // namespace

double gpu_peak_gflops(Precision precision) {
  return visit_precision(precision, [](auto zero) {
    thrust::device_vector<decltype(zero)> sums(kItems);
    const Stopwatch clock;
    thrust::tabulate(sums.begin(), sums.end(), MultiplyAdd<decltype(zero)>{1});
    return 2e-9 * kItems * kChains * kRounds / clock.seconds();
  });
}

}  // namespace approxgap::benchmarks
