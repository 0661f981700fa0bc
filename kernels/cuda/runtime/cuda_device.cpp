#include "kernels/cuda/runtime/cuda_device.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <limits>

#include "kernels/cuda/runtime/cuda_check.hpp"
#include "kernels/cuda/runtime/runtime_compiler.hpp"

namespace approxgap::gpu {

CudaDevice::CudaDevice(int ordinal, std::shared_ptr<const KernelCache> cache)
    : ordinal_(ordinal), cache_(std::move(cache)) {
  int count = 0;
  check(cudaGetDeviceCount(&count), "find a GPU");
  if (ordinal >= count) {
    throw std::runtime_error(fmt::format("there is no GPU {}: {} visible", ordinal, count));
  }
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "describe the GPU");
  name_ = fmt::format("cuda {}", properties.name);
  traits_ = {10 * properties.major + properties.minor, properties.multiProcessorCount,
             static_cast<int>(properties.sharedMemPerBlockOptin)};
  if (traits_.architecture < 75) {
    throw std::runtime_error(fmt::format("{} is sm_{}; sm_75 or later is needed", properties.name,
                                         traits_.architecture));
  }
  make_current();

  // By default the pool returns its memory at every synchronisation, and must map it again.
  cudaMemPool_t pool = nullptr;
  std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
  check(cudaDeviceGetDefaultMemPool(&pool, ordinal), "find the memory pool");
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep), "set up the pool");
}

void CudaDevice::make_current() const { check(cudaSetDevice(ordinal_), "select the GPU"); }

cudaKernel_t CudaDevice::fused_kernel(const KernelPlan& kernel) {
  const std::string source = fused_kernel_source(kernel);
  std::unique_lock table_lock(mutex_);
  LoadedKernel& entry = kernels_[source];
  table_lock.unlock();

  const std::lock_guard entry_lock(entry.loading);
  if (entry.kernel == nullptr) {
    entry.cubin = compile_kernel(source, traits_.architecture, cache_.get()).cubin;
    cudaLibrary_t library = nullptr;
    check(
        cudaLibraryLoadData(&library, entry.cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "load a compiled kernel");
    entry.library.reset(library);
    cudaKernel_t loaded = nullptr;
    check(cudaLibraryGetKernel(&loaded, library, kFusedEntryPoint), "find a kernel");
    check(cudaKernelSetAttributeForDevice(loaded, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          kernel.shared_bytes, ordinal_),
          "give a kernel its shared memory");
    entry.kernel = loaded;
  }
  return entry.kernel;
}

const BatchedProducts& CudaDevice::products() {
  const std::lock_guard lock(mutex_);
  if (!products_) products_ = std::make_unique<BatchedProducts>();
  return *products_;
}

}  // namespace approxgap::gpu
