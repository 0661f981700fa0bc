#include "kernels/cuda/runtime/dense_solver.hpp"

#include <fmt/format.h>

#include "kernels/cuda/runtime/cuda_check.hpp"

namespace approxgap::gpu {
namespace {

constexpr cublasFillMode_t kLower = CUBLAS_FILL_MODE_LOWER;

void check_solver(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS) {
    throw std::runtime_error(
        fmt::format("cuSOLVER failed with status {}", static_cast<int>(status)));
  }
}

}  // namespace

DenseSolver::DenseSolver(cudaStream_t stream) : stream_(stream), status_(allocate(sizeof(int))) {
  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas));
  blas_.reset(blas);
  check(cublasSetStream(blas, stream));
  cusolverDnHandle_t solver = nullptr;
  check_solver(cusolverDnCreate(&solver));
  solver_.reset(solver);
  check_solver(cusolverDnSetStream(solver, stream));
}

DenseSolver::Memory DenseSolver::allocate(std::size_t bytes) const {
  void* memory = nullptr;
  check(cudaMallocAsync(&memory, bytes, stream_), "allocate device memory");
  return {memory, cudaFree};
}

void DenseSolver::add_gram(const double* matrix, int rows, int columns, double* gram,
                           bool accumulate) {
  const double alpha = 1;
  const double beta = accumulate ? 1 : 0;
  check(cublasDsyrk(blas_.get(), kLower, CUBLAS_OP_T, columns, rows, &alpha, matrix, rows, &beta,
                    gram, columns));
}

bool DenseSolver::factor(double* matrix, int size, int leading_dimension) {
  int needed = 0;
  check_solver(
      cusolverDnDpotrf_bufferSize(solver_.get(), kLower, size, matrix, leading_dimension, &needed));
  if (needed > workspace_size_) {
    workspace_ = allocate(needed * sizeof(double));
    workspace_size_ = needed;
  }
  check_solver(cusolverDnDpotrf(solver_.get(), kLower, size, matrix, leading_dimension,
                                static_cast<double*>(workspace_.get()), workspace_size_,
                                static_cast<int*>(status_.get())));
  int status = 0;
  check(cudaMemcpyAsync(&status, status_.get(), sizeof status, cudaMemcpyDeviceToHost, stream_),
        "copy memory");
  check(cudaStreamSynchronize(stream_), "finish its work");
  if (status < 0) throw std::logic_error(fmt::format("cuSOLVER refused argument {}", -status));
  return status == 0;
}

void DenseSolver::solve(const double* factor, int size, int leading_dimension, double* vector) {
  check_solver(cusolverDnDpotrs(solver_.get(), kLower, size, 1, factor, leading_dimension, vector,
                                size, static_cast<int*>(status_.get())));
}

}  // namespace approxgap::gpu
