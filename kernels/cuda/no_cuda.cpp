#include "kernels/cuda/cuda_backend.hpp"

namespace approxgap {

int count_gpus() { return 0; }

std::unique_ptr<Backend> make_cuda_backend(int /*ordinal*/,
                                           const std::shared_ptr<const KernelCache>& /*cache*/) {
  throw NoGpu("this build was made without nvcc");
}

}  // namespace approxgap
