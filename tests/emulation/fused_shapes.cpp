// On a GPU the fused kernels are compiled for each shape as it comes. Here there is a fixed set.
#include "tests/emulation/emulated_stream.hpp"

namespace approxgap::testing {
namespace {

template <Activation kActivation, int kInputs, int... kHidden>
struct FusedShape {
  static Shape shape() { return {kInputs, {kHidden...}, kActivation}; }

  template <class T>
  using Narrow = gpu::NarrowTrain<T, kActivation, gpu::narrow_samples<T>((kHidden + ...)), kInputs,
                                  kHidden...>;

  template <class T, int kBits>
  using Tensor = gpu::TensorTrain<T, kActivation, kBits, gpu::tensor_warps(std::max({kHidden...})),
                                  kInputs, kHidden...>;
};

// With 5, 38, 32, 64, 45, 338 and 546 sums, these cover the warp reduction's cases, and both one
// and two samples for each thread.
using NarrowShapes =
    std::tuple<FusedShape<Activation::kSigmoid, 1, 1>, FusedShape<Activation::kSigmoid, 2, 4, 4>,
               FusedShape<Activation::kSigmoidByTanh, 1, 10>,
               FusedShape<Activation::kRelu, 3, 7, 2, 4, 1>,
               FusedShape<Activation::kSine, 2, 3, 5, 2>, FusedShape<Activation::kTanh, 2, 16, 16>,
               FusedShape<Activation::kTanh, 3, 8, 8, 8, 8, 8, 8, 8, 8>>;

// Widths on, next to and between the edges of fragments, with four warps and with eight.
using TensorShapes =
    std::tuple<FusedShape<Activation::kRelu, 2, 20, 7>, FusedShape<Activation::kSigmoid, 1, 33, 16>,
               FusedShape<Activation::kTanh, 2, 64, 64>,
               FusedShape<Activation::kSine, 3, 15, 100, 24>>;

template <class Shapes>
std::vector<Shape> list() {
  return std::apply([](auto... each) { return std::vector{each.shape()...}; }, Shapes{});
}

template <class Shapes, class Visit>
void visit_shape(const Shape& shape, const Visit& visit) {
  const bool found = std::apply(
      [&](auto... each) { return ((each.shape() == shape && (visit(each), true)) || ...); },
      Shapes{});
  if (!found) throw std::logic_error("no emulated fused kernel for " + shape.describe());
}

}  // namespace

std::vector<Shape> emulated_narrow_shapes() { return list<NarrowShapes>(); }
std::vector<Shape> emulated_tensor_shapes() { return list<TensorShapes>(); }

template <class T>
void EmulatedStream::launch_fused(const gpu::KernelPlan& kernel, int blocks,
                                  const gpu::FusedLaunch<T>& arguments) {
  if (kernel.kind == gpu::KernelKind::kNarrow) {
    visit_shape<NarrowShapes>(kernel.shape, [&]<class Each>(Each /*shape*/) {
      launch(blocks, typename Each::template Narrow<T>{arguments}, kernel.threads);
    });
    return;
  }
  visit_shape<TensorShapes>(kernel.shape, [&]<class Each>(Each /*shape*/) {
    if constexpr (kIsSingle<T>) {
      if (kernel.precision == Precision::kTf32)
        return launch(blocks, typename Each::template Tensor<T, kTf32Bits>{arguments},
                      kernel.threads);
      if (kernel.precision == Precision::kBf16Mixed)
        return launch(blocks, typename Each::template Tensor<T, kBf16Bits>{arguments},
                      kernel.threads);
    }
    launch(blocks, typename Each::template Tensor<T, 0>{arguments}, kernel.threads);
  });
}

template void EmulatedStream::launch_fused(const gpu::KernelPlan&, int,
                                           const gpu::FusedLaunch<float>&);
template void EmulatedStream::launch_fused(const gpu::KernelPlan&, int,
                                           const gpu::FusedLaunch<double>&);

}  // namespace approxgap::testing
