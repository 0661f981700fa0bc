// All that a kernel body asks of CUDA. The tests run the same bodies on host fibers instead.
#pragma once

namespace approxgap::gpu {

struct CudaBlock {
  __device__ int index() const { return static_cast<int>(blockIdx.x); }
  __device__ int count() const { return static_cast<int>(gridDim.x); }
  __device__ int rank() const { return static_cast<int>(threadIdx.x); }
  __device__ int threads() const { return static_cast<int>(blockDim.x); }
  __device__ void barrier() const { __syncthreads(); }
  __device__ void warp_barrier() const { __syncwarp(); }

  template <class T>
  __device__ T shuffle_xor(T value, int lane_mask) const {
    return __shfl_xor_sync(0xffffffffU, value, lane_mask);
  }
};

template <class Body>
__device__ __forceinline__ void run_block(const Body& body) {
  using Shared = typename Body::Shared;
  alignas(16) __shared__ unsigned char shared[sizeof(Shared)];
  CudaBlock block;
  body(block, *reinterpret_cast<Shared*>(shared));
}

}  // namespace approxgap::gpu
