#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace approxgap::gpu {

inline void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA could not ") + action + ": " +
                             cudaGetErrorString(status));
  }
}

}  // namespace approxgap::gpu
