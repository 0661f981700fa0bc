// The way to the CUDA back end, which is a module loaded on demand: its libraries are slow to
// load, and a CPU node has none of them.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "kernels/backend.hpp"

namespace approxgap {

// Keeps kernels that were compiled at run time. `recipe` is all that went into one.
class KernelCache {
 public:
  virtual ~KernelCache() = default;
  [[nodiscard]] virtual std::optional<std::string> find(const std::string& recipe) const = 0;
  virtual void keep(const std::string& recipe, const std::string& binary) const = 0;
};

// The message says why there is no GPU to use.
struct NoGpu : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Of those that CUDA_VISIBLE_DEVICES leaves. Throws NoGpu without a driver or the module; on any
// other failure it is 0, and opening one says why.
int count_gpus();

// `cache` may be null.
std::unique_ptr<Backend> make_cuda_backend(int ordinal,
                                           const std::shared_ptr<const KernelCache>& cache);

}  // namespace approxgap

// The module's entry points.
extern "C" [[gnu::visibility("default")]] int approxgap_count_gpus();

// Gives null, and the reason in `failure`, if there is no such GPU.
extern "C" [[gnu::visibility("default")]] approxgap::Backend* approxgap_open_cuda(
    int ordinal, const std::shared_ptr<const approxgap::KernelCache>& cache, std::string& failure);
