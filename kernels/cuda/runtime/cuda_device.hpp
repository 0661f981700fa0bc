// One GPU, and what its streams share: compiled kernels and the cuBLAS handle.
#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/cuda/kernel_policy.hpp"
#include "kernels/cuda/runtime/batched_products.hpp"

namespace approxgap::gpu {

class CudaDevice {
 public:
  CudaDevice(int ordinal, std::shared_ptr<const KernelCache> cache);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const GpuTraits& traits() const { return traits_; }
  void make_current() const;

  // Compiles on first use. Different shapes compile side by side on their callers' threads.
  cudaKernel_t fused_kernel(const KernelPlan& kernel);

  const BatchedProducts& products();

 private:
  struct LoadedKernel {
    std::mutex loading;
    std::string cubin;
    std::unique_ptr<CUlib_st, cudaError_t (*)(cudaLibrary_t)> library{nullptr, cudaLibraryUnload};
    cudaKernel_t kernel = nullptr;
  };

  int ordinal_;
  GpuTraits traits_{};
  std::string name_;
  std::shared_ptr<const KernelCache> cache_;
  std::mutex mutex_;
  std::map<std::string, LoadedKernel> kernels_;
  std::unique_ptr<BatchedProducts> products_;
};

}  // namespace approxgap::gpu
