// X'X and Cholesky's method on cuBLAS and cuSOLVER, for column-major lower triangles. Each stream
// has its own handles, without which their results could vary with the other streams' work.
#pragma once

#include <cublas_v2.h>
#include <cusolverDn.h>

#include <memory>

namespace approxgap::gpu {

class DenseSolver {
 public:
  explicit DenseSolver(cudaStream_t stream);

  void add_gram(const double* matrix, int rows, int columns, double* gram, bool accumulate);

  // In place. False if the matrix is not positive definite.
  bool factor(double* matrix, int size, int leading_dimension);

  void solve(const double* factor, int size, int leading_dimension, double* vector);

 private:
  using Memory = std::unique_ptr<void, cudaError_t (*)(void*)>;
  [[nodiscard]] Memory allocate(std::size_t bytes) const;

  cudaStream_t stream_;
  std::unique_ptr<cublasContext, cublasStatus_t (*)(cublasHandle_t)> blas_{nullptr, cublasDestroy};
  std::unique_ptr<cusolverDnContext, cusolverStatus_t (*)(cusolverDnHandle_t)> solver_{
      nullptr, cusolverDnDestroy};
  Memory status_;
  Memory workspace_{nullptr, cudaFree};
  int workspace_size_ = 0;
};

}  // namespace approxgap::gpu
