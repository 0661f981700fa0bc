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

  // Like a block's barrier, it also orders global memory.
  __device__ void cluster_barrier() const {
#if __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
#else
    __trap();  // no policy chooses clusters here
#endif
  }

  template <class T>
  __device__ T shuffle_xor(T value, int lane_mask) const {
    return __shfl_xor_sync(0xffffffffU, value, lane_mask);
  }

  // 16 bytes from global to shared memory. They are there once their commit has been awaited.
  __device__ void start_copy(const void* from, void* to) const {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                     static_cast<unsigned>(__cvta_generic_to_shared(to))),
                 "l"(from)
                 : "memory");
#endif
  }

  __device__ void commit_copies() const {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
  }

  // All but the thread's last kLeft commits.
  template <int kLeft>
  __device__ void await_copies() const {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(kLeft) : "memory");
#else
    __trap();  // no policy chooses a kernel with these here
#endif
  }

  // c += a b, laid out as fragments.hpp describes. fp32 operands are cut to TF32.
  __device__ void multiply_fragments(const float (&a)[4], const float (&b)[2],
                                     float (&c)[4]) const {
#if __CUDA_ARCH__ < 800
    __trap();  // no policy chooses a kernel with these here
#else
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
        : "r"(__float_as_uint(a[0])), "r"(__float_as_uint(a[1])), "r"(__float_as_uint(a[2])),
          "r"(__float_as_uint(a[3])), "r"(__float_as_uint(b[0])), "r"(__float_as_uint(b[1])));
#endif
  }

  __device__ void multiply_fragments(const double (&a)[4], const double (&b)[2],
                                     double (&c)[4]) const {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#elif __CUDA_ARCH__ < 800
    __trap();  // no policy chooses a kernel with these here
#else
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                   : "+d"(c[k % 2 * 2]), "+d"(c[k % 2 * 2 + 1])
                   : "d"(a[k]), "d"(b[k / 2]));
    }
#endif
  }
};

// Shared memory is declared if it can be, and otherwise comes with the launch.
template <bool kLaunchGivesShared = false, class Body>
__device__ __forceinline__ void run_block(const Body& body) {
  using Shared = typename Body::Shared;
  CudaBlock block;
  if constexpr (kLaunchGivesShared) {
    extern __shared__ __align__(16) unsigned char given[];
    body(block, *reinterpret_cast<Shared*>(given));
  } else {
    alignas(16) __shared__ unsigned char declared[sizeof(Shared)];
    body(block, *reinterpret_cast<Shared*>(declared));
  }
}

}  // namespace approxgap::gpu
