#include <dlfcn.h>

#include "kernels/cuda/cuda_backend.hpp"

namespace approxgap {

std::unique_ptr<Backend> make_cuda_backend(int ordinal,
                                           const std::shared_ptr<const KernelCache>& cache) {
  // Neither library is ever closed: the back end's code lives in them.
  if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) throw NoGpu("no NVIDIA driver is installed");
  void* module = dlopen("libapproxgap_cuda.so", RTLD_NOW);
  void* entry = module == nullptr ? nullptr : dlsym(module, "approxgap_open_cuda");
  if (entry == nullptr) throw NoGpu(std::string("the CUDA module did not load: ") + dlerror());

  std::string failure;
  std::unique_ptr<Backend> backend(
      reinterpret_cast<decltype(&approxgap_open_cuda)>(entry)(ordinal, cache, failure));
  if (!backend) throw NoGpu(failure);
  return backend;
}

}  // namespace approxgap
