// The matrix products of a layer over a tile of samples, in register tiles. Lanes are samples
// and weights are broadcast, so no width is padded and a lone model runs as fast as one of many.
#pragma once

#include "kernels/cpu/isa_kernels.hpp"
#include "kernels/cpu/lanes.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

constexpr int kTileUnits = 4;
constexpr int kTileVectors = kVectorRegisters > 16 ? 4 : 3;
constexpr int kGradientColumns = kTileVectors;

template <int kValue>
struct Size {
  static constexpr int kSize = kValue;
};

// Calls body(Size<n>, first) on blocks that cover [first, end): kBlock at a time, then the rest.
template <int kBlock, class Body>
APPROXGAP_INLINE void for_blocks(int first, int end, const Body& body) {
  for (; first + kBlock <= end; first += kBlock) body(Size<kBlock>{}, first);
  if constexpr (kBlock > 1) {
    if (first < end) for_blocks<kBlock - 1>(first, end, body);
  }
}

// Row r of the result is the sum over k of weights[r * row_step + k * term_step] * terms' row k.
template <class T>
struct Combination {
  const T* weights;
  std::ptrdiff_t row_step;
  std::ptrdiff_t term_step;
  const T* terms;
  int term_count;
  T* result;
  int row_count;
  int vectors;  // along each row
};

// What a forward pass does around the sum: start from the bias, and activate.
template <class Act>
struct Activate {
  static constexpr bool kHasBias = true;
  template <class V, class T>
  APPROXGAP_INLINE static V finish(const V& sum, const T* /*replaced*/) {
    return Act::apply(sum);
  }
};

struct Linear {
  static constexpr bool kHasBias = true;
  template <class V, class T>
  APPROXGAP_INLINE static V finish(const V& sum, const T* /*replaced*/) {
    return sum;
  }
};

// Forms a layer's sums again, for an activation whose derivative needs them.
template <class Act>
struct ScaleBySlope {
  static constexpr bool kHasBias = true;
  template <class V, class T>
  APPROXGAP_INLINE static V finish(const V& sum, const T* replaced) {
    return V::load(replaced) * Act::slope(sum);
  }
};

// A unit's gradient takes the place of its output, which nothing needs afterwards.
template <class Act>
struct Backpropagate {
  static constexpr bool kHasBias = false;
  template <class V, class T>
  APPROXGAP_INLINE static V finish(const V& sum, const T* replaced) {
    return Act::backward(sum, V::load(replaced));
  }
};

template <class Pass, int kRows, int kVectors, class T>
APPROXGAP_INLINE void combine_tile(const Combination<T>& job, int row, int sample) {
  using V = Lanes<T, kVectors>;
  const T* weights = job.weights + row * job.row_step;
  const T* terms = job.terms + sample;
  V sums[kRows];
  APPROXGAP_UNROLL_FULLY
  for (int r = 0; r < kRows; ++r) {
    sums[r] = V(Pass::kHasBias ? weights[r * job.row_step + job.term_count] : T(0));
  }
  int remaining = job.term_count;
  do {
    const V term = V::load(terms);
    APPROXGAP_UNROLL_FULLY
    for (int r = 0; r < kRows; ++r) sums[r] = mul_add(V(weights[r * job.row_step]), term, sums[r]);
    weights += job.term_step;
    terms += kRowStride<T>;
  } while (--remaining > 0);
  APPROXGAP_UNROLL_FULLY
  for (int r = 0; r < kRows; ++r) {
    T* result = job.result + (row + r) * kRowStride<T> + sample;
    Pass::finish(sums[r], result).store(result);
  }
}

template <class Pass, class T>
[[gnu::flatten, gnu::noinline]] void combine(const Combination<T> job) {
  for_blocks<kTileVectors>(0, job.vectors, [&](auto vectors, int vector) {
    for_blocks<kTileUnits>(0, job.row_count, [&](auto rows, int row) {
      combine_tile<Pass, rows.kSize, vectors.kSize>(job, row, vector * kLanes<T>);
    });
  });
}

template <class Pass, class T>
void forward(const Layer& layer, const T* parameters, const T* inputs, T* outputs, int vectors) {
  combine<Pass, T>({.weights = parameters + layer.offset,
                    .row_step = layer.inputs + 1,
                    .term_step = 1,
                    .terms = inputs,
                    .term_count = layer.inputs,
                    .result = outputs,
                    .row_count = layer.outputs,
                    .vectors = vectors});
}

template <class Act, class T>
void backward(const Layer& layer, const T* parameters, const T* deltas, T* inputs, int vectors) {
  combine<Backpropagate<Act>, T>({.weights = parameters + layer.offset,
                                  .row_step = 1,
                                  .term_step = layer.inputs + 1,
                                  .terms = deltas,
                                  .term_count = layer.outputs,
                                  .result = inputs,
                                  .row_count = layer.inputs,
                                  .vectors = vectors});
}

template <int kRows, int kColumns, class T>
APPROXGAP_INLINE void add_gradient_tile(const T* deltas, const T* inputs, int vectors, T* gradient,
                                        std::ptrdiff_t gradient_step) {
  using V = Lanes<T>;
  V sums[kRows * kColumns];
  APPROXGAP_UNROLL_FULLY
  for (int k = 0; k < kRows * kColumns; ++k) sums[k] = V(T(0));
  do {
    V input[kColumns];
    APPROXGAP_UNROLL_FULLY
    for (int c = 0; c < kColumns; ++c) input[c] = V::load(inputs + c * kRowStride<T>);
    APPROXGAP_UNROLL_FULLY
    for (int r = 0; r < kRows; ++r) {
      const V delta = V::load(deltas + r * kRowStride<T>);
      APPROXGAP_UNROLL_FULLY
      for (int c = 0; c < kColumns; ++c) {
        sums[r * kColumns + c] = mul_add(delta, input[c], sums[r * kColumns + c]);
      }
    }
    deltas += kLanes<T>;
    inputs += kLanes<T>;
  } while (--vectors > 0);

  T totals[round_up(kRows * kColumns, kLanes<T>)];
  sum_lanes(sums, totals);
  APPROXGAP_UNROLL_FULLY
  for (int r = 0; r < kRows; ++r) {
    T* row = gradient + r * gradient_step;
    APPROXGAP_UNROLL_FULLY
    for (int c = 0; c < kColumns; ++c) row[c] += totals[r * kColumns + c];
  }
}

// `inputs` is followed by a row of ones, which gives the biases' gradient.
template <class T>
[[gnu::flatten, gnu::noinline]] void add_gradient(const Layer layer, const T* deltas,
                                                  const T* inputs, int vectors, T* gradient) {
  const int columns = layer.inputs + 1;
  // A lone last column joins the tile before it, where the registers allow.
  constexpr int kWidest = kGradientColumns + (kVectorRegisters > 16 ? 1 : 0);
  for_blocks<kTileUnits>(0, layer.outputs, [&](auto rows, int row) {
    const auto add_tile = [&](auto width, int column) {
      add_gradient_tile<rows.kSize, width.kSize>(
          deltas + row * kRowStride<T>, inputs + column * kRowStride<T>, vectors,
          gradient + layer.offset + row * columns + column, columns);
    };
    int column = 0;
    for (; columns - column > kWidest; column += kGradientColumns) {
      add_tile(Size<kGradientColumns>{}, column);
    }
    for_blocks<kWidest>(column, columns, add_tile);
  });
}

}  // namespace approxgap::cpu::APPROXGAP_ISA
