// The dispatch table. isa_kernels.cpp is compiled once for each instruction set and fills one.
// Only plain data crosses this boundary: an inline library function compiled for a newer
// instruction set could otherwise be the copy that the linker keeps for everybody.
#pragma once

#include <atomic>
#include <cstddef>

#include "kernels/math/trace.hpp"
#include "kernels/math/training.hpp"
#include "kernels/shape.hpp"

namespace approxgap::cpu {

constexpr int kWidestVectorBytes = 64;

// A row holds one unit's values for a tile of samples. The extra vector between rows spreads
// them over the cache's sets.
template <class T>
constexpr int kTileSamples = 1024 / sizeof(T);
template <class T>
constexpr std::ptrdiff_t kRowStride = (1024 + kWidestVectorBytes) / sizeof(T);

// The straight-line kernel's partial sums must stay in the first-level cache.
constexpr int kMostNarrowParameters = 640;

// With a model in each lane: values, two moments, units and their deltas.
constexpr int kLaneArrays = 5;

struct NetworkView {
  Activation activation;
  const Layer* layers;
  int layer_count;
  int widest_layer;  // inputs included
};

template <class T>
struct TrainJob {
  NetworkView network;
  const TrainingSettings* settings;
  Progress* progress;
  long long steps;
  const std::atomic<int>* stop;

  const T* nodes;
  std::ptrdiff_t node_stride;
  int node_count;

  // Aligned, and padded with zeros to whole vectors.
  int padded_parameters;
  T* parameters;
  T* first_moments;
  T* second_moments;
  T* gradient;

  int operand_bits;
  T* operands;  // the parameters themselves, or room for them rounded

  T* rows;  // for each layer its inputs and a row of ones; then the output

  int narrow_width;  // 0 unless the straight-line kernel is to run
  T* lane_sums;      // for that kernel, a vector of zeros for each parameter
};

struct EvaluateJob {
  NetworkView network;
  const double* parameters;
  const double* coordinates;
  std::ptrdiff_t stride;
  std::ptrdiff_t count;
  double* values;
  double* scratch;  // 2 * widest_layer rows
};

struct TraceJob {
  NetworkView network;
  const double* parameters;
  const Segment* segments;
  std::ptrdiff_t count;
  Trace<double>* traces;
  double* scratch;  // as for EvaluateJob
};

template <class T>
struct TrainKernels {
  int lanes;
  void (*train)(const TrainJob<T>&);

  // `scratch` has kLaneArrays vectors for each padded parameter.
  void (*train_on_single_samples)(const TrainJob<T>*, int count, T* scratch);
};

struct IsaKernels {
  int widest_narrow;  // that the straight-line kernel takes
  TrainKernels<float> fp32;
  TrainKernels<double> fp64;
  void (*evaluate)(const EvaluateJob&);
  void (*trace)(const TraceJob&);
};

namespace avx512 {
extern const IsaKernels kKernels;
}
namespace avx2 {
extern const IsaKernels kKernels;
}
namespace baseline {
extern const IsaKernels kKernels;
}

}  // namespace approxgap::cpu
