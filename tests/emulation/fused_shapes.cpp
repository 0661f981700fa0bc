// On a GPU the fused kernels are compiled for each shape as it comes. Here there is a fixed set.
#include "tests/emulation/emulated_stream.hpp"

namespace approxgap::testing {
namespace {

template <Activation kActivation, int kInputs, int... kHidden>
struct FusedShape {
  static Shape shape() { return {kInputs, {kHidden...}, kActivation}; }

  template <class T, int kWarps>
  using Narrow = gpu::NarrowTrain<T, kActivation, gpu::narrow_samples<T>((kHidden + ...)), kWarps,
                                  kInputs, kHidden...>;

  template <class T, int kBits, bool kResident>
  using Tensor =
      gpu::TensorTrain<T, kActivation, kBits, gpu::tensor_warps<T>(std::max({kHidden...})),
                       kResident, kInputs, kHidden...>;
};

// With 5, 38, 32, 64, 45, 338 and 546 sums, these cover the warp reduction's cases, and both one
// and two samples for each thread.
using NarrowShapes =
    std::tuple<FusedShape<Activation::kSigmoid, 1, 1>, FusedShape<Activation::kSigmoid, 2, 4, 4>,
               FusedShape<Activation::kSigmoidByTanh, 1, 10>,
               FusedShape<Activation::kRelu, 3, 7, 2, 4, 1>,
               FusedShape<Activation::kSine, 2, 3, 5, 2>, FusedShape<Activation::kTanh, 2, 16, 16>,
               FusedShape<Activation::kTanh, 3, 8, 8, 8, 8, 8, 8, 8, 8>>;

// Widths on, next to and between the edges of groups, with one group for each warp and with more.
using TensorShapes =
    std::tuple<FusedShape<Activation::kRelu, 2, 20, 7>, FusedShape<Activation::kSigmoid, 1, 33, 16>,
               FusedShape<Activation::kTanh, 2, 64, 64>,
               FusedShape<Activation::kSine, 3, 15, 100, 24>,
               FusedShape<Activation::kSigmoidByTanh, 1, 140>>;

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

template <int kWarps, class Visit>
void visit_warps(int threads, const Visit& visit) {
  if (threads == kWarps * gpu::kWarpSize) return visit.template operator()<kWarps>();
  if constexpr (kWarps > 1) return visit_warps<kWarps / 2>(threads, visit);
  throw std::logic_error("no emulated narrow kernel for so many threads");
}

}  // namespace

std::vector<Shape> emulated_narrow_shapes() { return list<NarrowShapes>(); }
std::vector<Shape> emulated_tensor_shapes() { return list<TensorShapes>(); }

template <class T>
void EmulatedStream::launch_fused(const gpu::KernelPlan& kernel, int blocks,
                                  const gpu::FusedLaunch<T>& arguments) {
  if (kernel.kind == gpu::KernelKind::kNarrow) {
    visit_shape<NarrowShapes>(kernel.shape, [&]<class Each>(Each /*shape*/) {
      visit_warps<gpu::kNarrowMaxWarps<T>>(kernel.threads, [&]<int kWarps>() {
        launch(blocks, typename Each::template Narrow<T, kWarps>{arguments});
      });
    });
    return;
  }
  visit_shape<TensorShapes>(kernel.shape, [&]<class Each>(Each /*shape*/) {
    const auto launch_with = [&]<int kBits>() {
      if (kernel.resident)
        return launch(blocks, typename Each::template Tensor<T, kBits, true>{arguments},
                      kernel.threads);
      launch(blocks, typename Each::template Tensor<T, kBits, false>{arguments}, kernel.threads,
             kernel.cluster_blocks());
    };
    if constexpr (kIsSingle<T>) {
      if (kernel.precision == Precision::kTf32) return launch_with.template operator()<kTf32Bits>();
      if (kernel.precision == Precision::kBf16Mixed)
        return launch_with.template operator()<kBf16Bits>();
    }
    launch_with.template operator()<0>();
  });
}

template void EmulatedStream::launch_fused(const gpu::KernelPlan&, int,
                                           const gpu::FusedLaunch<float>&);
template void EmulatedStream::launch_fused(const gpu::KernelPlan&, int,
                                           const gpu::FusedLaunch<double>&);

}  // namespace approxgap::testing
