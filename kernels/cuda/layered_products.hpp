// Launches the large products of a layered step: ours on the tensor cores, or else cuBLAS's.
#pragma once

#include "kernels/cuda/device/tile_product.hpp"
#include "kernels/cuda/device_group.hpp"
#include "kernels/cuda/gemm.hpp"
#include "kernels/cuda/kernel_plan.hpp"

namespace approxgap::gpu {

template <class Stream, class T>
class LayeredProducts {
 public:
  LayeredProducts(Stream& stream, const KernelPlan& kernel, int models)
      : stream_(stream),
        kernel_(kernel),
        models_(models),
        slots_(models * kernel.blocks_per_model) {
    if (kernel.kind != KernelKind::kCublas) return;
    stream.prepare_products();
    const long long widest = padded_units(kernel.shape.widest_layer());
    sums_stride_ = widest * std::max<long long>(widest, kernel.samples_per_part);
    sums_ = stream.template allocate<T>(slots_ * sums_stride_);
  }

  template <class Use>
  void enqueue(const MatrixProduct<T>& product, const Use& use) {
    if (kernel_.kind == KernelKind::kCublas) return enqueue_on_cublas(product, use);
    if constexpr (kIsSingle<T>) {
      if (operand_bits(kernel_.precision) != 0) return enqueue_tiles<true>(product, use);
    }
    enqueue_tiles<false>(product, use);
  }

 private:
  template <bool kRounded, class Use>
  void enqueue_tiles(const MatrixProduct<T>& product, const Use& use) {
    const TileProduct<T, kRounded, Use> body{product, use};
    stream_.launch(slots_ * body.tiles(), body);
  }

  // cuBLAS is column-major, so it finds the transpose.
  template <class Use>
  void enqueue_on_cublas(const MatrixProduct<T>& product, const Use& use) {
    const Matrices<T> sums{sums_.get(), sums_stride_, product.columns};
    const int parts = kernel_.blocks_per_model;
    for (int part = 0; part < parts; ++part) {
      const auto batch = [&](const Matrices<T>& matrices, bool transposed) {
        return MatrixBatch<T>{matrices.of(part), matrices.row_stride,
                              matrices.stride * parts / matrices.slots_each, transposed};
      };
      stream_.multiply(Gemm<T>{.m = product.columns,
                               .n = product.rows,
                               .k = product.terms,
                               .a = batch(product.right, !Use::kRightRowsAreTerms),
                               .b = batch(product.left, Use::kLeftRowsAreTerms),
                               .c = batch(sums, false),
                               .batch_count = models_,
                               .operand_bits = operand_bits(kernel_.precision)});
    }
    stream_.for_each(1LL * slots_ * product.rows * product.columns / kQuad,
                     UseStoredSums<T, Use>{sums, product.rows, use});
  }

  Stream& stream_;
  const KernelPlan& kernel_;
  int models_;
  int slots_;
  long long sums_stride_ = 0;
  Buffer<Stream, T> sums_;
};

}  // namespace approxgap::gpu
