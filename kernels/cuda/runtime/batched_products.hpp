// Batched matrix products on cuBLASLt, with an algorithm that ignores the size of the batch.
#pragma once

#include <cublasLt.h>

#include "kernels/cuda/gemm.hpp"

namespace approxgap::gpu {

// Belongs to the device that is current when it is made. Threads may share it.
class BatchedProducts {
 public:
  BatchedProducts();
  BatchedProducts(const BatchedProducts&) = delete;
  BatchedProducts& operator=(const BatchedProducts&) = delete;
  ~BatchedProducts();

  template <class T>
  void multiply(const Gemm<T>& gemm, cudaStream_t stream) const;

 private:
  cublasLtHandle_t handle_ = nullptr;
};

}  // namespace approxgap::gpu
