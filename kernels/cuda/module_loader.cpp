#include <dlfcn.h>

#include "kernels/cuda/cuda_backend.hpp"

namespace approxgap {
namespace {

// Neither library is ever closed: the back end's code lives in them.
void* entry_point(const char* name) {
  if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) throw NoGpu("no NVIDIA driver is installed");
  void* module = dlopen("libapproxgap_cuda.so", RTLD_NOW);
  void* entry = module == nullptr ? nullptr : dlsym(module, name);
  if (entry == nullptr) throw NoGpu(std::string("the CUDA module did not load: ") + dlerror());
  return entry;
}

}  // namespace

int count_gpus() {
  return reinterpret_cast<decltype(&approxgap_count_gpus)>(entry_point("approxgap_count_gpus"))();
}

std::unique_ptr<Backend> make_cuda_backend(int ordinal,
                                           const std::shared_ptr<const KernelCache>& cache) {
  void* entry = entry_point("approxgap_open_cuda");
  std::string failure;
  std::unique_ptr<Backend> backend(
      reinterpret_cast<decltype(&approxgap_open_cuda)>(entry)(ordinal, cache, failure));
  if (!backend) throw NoGpu(failure);
  return backend;
}

}  // namespace approxgap
