// Specialises a fused kernel for one shape with NVRTC. This needs no GPU.
#pragma once

#include <span>
#include <string>

#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/cuda/kernel_policy.hpp"
#include "kernels/embedded_file.hpp"

namespace approxgap::gpu {

// Embedded by the build.
std::span<const EmbeddedFile> device_headers();

constexpr const char* kFusedEntryPoint = "fused_train";

std::string fused_kernel_source(const KernelPlan& kernel);

struct CompiledKernel {
  std::string cubin;
  std::string log;  // with ptxas's resource report; empty for a cached kernel
};

// `architecture` is 90 for sm_90. `cache` may be null.
CompiledKernel compile_kernel(const std::string& source, int architecture,
                              const KernelCache* cache);

}  // namespace approxgap::gpu
