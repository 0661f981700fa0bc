#include <benchmark/benchmark.h>

#include <algorithm>

#include "benchmarks/peak.hpp"
#include "host/common/stopwatch.hpp"
#include "kernels/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "benchmarks/cpu_peak.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace approxgap::benchmarks::HWY_NAMESPACE {

// Gives the number of operations done.
template <class T>
double multiply_add() {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr int kChains = 12;
  constexpr int kRounds = 5'000'000;
  const hn::ScalableTag<T> tag;
  T one = 1;
  benchmark::DoNotOptimize(one);
  const auto factor = hn::Set(tag, one);
  hn::Vec<hn::ScalableTag<T>> chains[kChains];
  for (int k = 0; k < kChains; ++k) chains[k] = hn::Set(tag, static_cast<T>(k));
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
    for (auto& chain : chains) chain = hn::MulAdd(chain, factor, factor);
  }
  for (const auto& chain : chains) benchmark::DoNotOptimize(hn::GetLane(chain));
  return 2.0 * kChains * kRounds * static_cast<double>(hn::Lanes(tag));
}

inline double operations(Precision precision) {
  return precision == Precision::kFp32 ? multiply_add<float>() : multiply_add<double>();
}

}  // namespace approxgap::benchmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace approxgap::benchmarks {

HWY_EXPORT(operations);

double cpu_peak_gflops(Precision precision) {
  std::vector<double> done(available_cores());
  const Stopwatch clock;
  parallel_for(done.size(),
               [&](std::size_t core) { done[core] = HWY_DYNAMIC_DISPATCH(operations)(precision); });
  return 1e-9 * done[0] * static_cast<double>(done.size()) / clock.seconds();
}

}  // namespace approxgap::benchmarks
#endif
