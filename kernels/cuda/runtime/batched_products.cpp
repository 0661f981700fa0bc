#include "kernels/cuda/runtime/batched_products.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <type_traits>

#include "kernels/cuda/runtime/cuda_check.hpp"
#include "kernels/math/rounding.hpp"

namespace approxgap::gpu {
namespace {

// The heuristic is always asked about a batch of this size. Asked about the real one, it could
// answer differently for different groups, and a run's bits would depend on its neighbours.
constexpr int kNominalBatchCount = 32;

template <class T>
constexpr cudaDataType_t kDataType = std::is_same_v<T, float> ? CUDA_R_32F : CUDA_R_64F;

// Pedantic fp32 rules out TF32 and emulation, whatever the environment asks for. The fast kinds
// lose nothing, since their operands are rounded already.
template <class T>
cublasComputeType_t compute_type(const Gemm<T>& gemm) {
  if (std::is_same_v<T, double>) return CUBLAS_COMPUTE_64F;
  if (gemm.operand_bits == 0) return CUBLAS_COMPUTE_32F_PEDANTIC;
  return gemm.operand_bits == kBf16Bits ? CUBLAS_COMPUTE_32F_FAST_16BF
                                        : CUBLAS_COMPUTE_32F_FAST_TF32;
}

template <class T>
cublasLtMatrixLayoutOpaque_t layout_of(const MatrixBatch<T>& matrix, int rows, int columns,
                                       std::int32_t batch_count) {
  if (matrix.transposed) std::swap(rows, columns);
  cublasLtMatrixLayoutOpaque_t layout{};
  check(cublasLtMatrixLayoutInit(&layout, kDataType<T>, rows, columns, matrix.leading_dimension));
  const std::int64_t stride = matrix.stride;
  check(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch_count,
                                         sizeof batch_count));
  check(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                                         &stride, sizeof stride));
  return layout;
}

template <class T>
struct Layouts {
  cublasLtMatrixLayoutOpaque_t a, b, c;

  Layouts(const Gemm<T>& gemm, int batch_count)
      : a(layout_of(gemm.a, gemm.m, gemm.k, batch_count)),
        b(layout_of(gemm.b, gemm.k, gemm.n, batch_count)),
        c(layout_of(gemm.c, gemm.m, gemm.n, batch_count)) {}
};

template <class T>
cublasLtMatmulDescOpaque_t operation_of(const Gemm<T>& gemm) {
  cublasLtMatmulDescOpaque_t operation{};
  check(cublasLtMatmulDescInit(&operation, compute_type(gemm), kDataType<T>));
  const auto set = [&](cublasLtMatmulDescAttributes_t attribute, bool transposed) {
    const std::int32_t value = transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    check(cublasLtMatmulDescSetAttribute(&operation, attribute, &value, sizeof value));
  };
  set(CUBLASLT_MATMUL_DESC_TRANSA, gemm.a.transposed);
  set(CUBLASLT_MATMUL_DESC_TRANSB, gemm.b.transposed);
  return operation;
}

template <class T>
std::uint32_t alignment_of(const MatrixBatch<T>& matrix) {
  const std::uintptr_t bits = reinterpret_cast<std::uintptr_t>(matrix.data) |
                              (matrix.leading_dimension | matrix.stride) * sizeof(T) | 256;
  return static_cast<std::uint32_t>(bits & (~bits + 1));
}

// No workspace and no split sums: what is left works for any batch count, on any stream.
template <class T>
cublasLtMatmulPreferenceOpaque_t preference_of(const Gemm<T>& gemm) {
  cublasLtMatmulPreferenceOpaque_t preference{};
  check(cublasLtMatmulPreferenceInit(&preference));
  const auto set = [&](cublasLtMatmulPreferenceAttributes_t attribute, std::uint32_t value) {
    check(cublasLtMatmulPreferenceSetAttribute(&preference, attribute, &value, sizeof value));
  };
  set(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, CUBLASLT_REDUCTION_SCHEME_NONE);
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignment_of(gemm.a));
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignment_of(gemm.b));
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignment_of(gemm.c));
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignment_of(gemm.c));
  return preference;
}

}  // namespace

BatchedProducts::BatchedProducts() { check(cublasLtCreate(&handle_)); }

BatchedProducts::~BatchedProducts() { cublasLtDestroy(handle_); }

template <class T>
void BatchedProducts::multiply(const Gemm<T>& gemm, cudaStream_t stream) const {
  cublasLtMatmulDescOpaque_t operation = operation_of(gemm);
  cublasLtMatmulPreferenceOpaque_t preference = preference_of(gemm);
  Layouts<T> nominal(gemm, kNominalBatchCount);
  cublasLtMatmulHeuristicResult_t choice{};
  int found = 0;
  check(cublasLtMatmulAlgoGetHeuristic(handle_, &operation, &nominal.a, &nominal.b, &nominal.c,
                                       &nominal.c, &preference, 1, &choice, &found));
  if (found == 0) {
    throw std::runtime_error(
        fmt::format("cuBLAS has no algorithm for a {} x {} x {} product", gemm.m, gemm.n, gemm.k));
  }

  Layouts<T> actual(gemm, gemm.batch_count);
  const T alpha = 1;
  const T beta = 0;
  check(cublasLtMatmul(handle_, &operation, &alpha, gemm.a.data, &actual.a, gemm.b.data, &actual.b,
                       &beta, gemm.c.data, &actual.c, gemm.c.data, &actual.c, &choice.algo, nullptr,
                       0, stream));
}

template void BatchedProducts::multiply(const Gemm<float>&, cudaStream_t) const;
template void BatchedProducts::multiply(const Gemm<double>&, cudaStream_t) const;

}  // namespace approxgap::gpu
