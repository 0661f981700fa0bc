#include "kernels/cuda/gpu_backend.hpp"
#include "kernels/cuda/runtime/cuda_stream.cuh"

int approxgap_count_gpus() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

approxgap::Backend* approxgap_open_cuda(int ordinal,
                                        const std::shared_ptr<const approxgap::KernelCache>& cache,
                                        std::string& failure) {
  namespace gpu = approxgap::gpu;
  try {
    return new gpu::GpuBackend<gpu::CudaStream>(std::make_unique<gpu::CudaDevice>(ordinal, cache));
  } catch (const std::exception& error) {
    failure = error.what();
    return nullptr;
  }
}
