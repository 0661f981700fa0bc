#pragma once

#include <filesystem>

#include "kernels/cuda/cuda_backend.hpp"

namespace approxgap {

// Compiled kernels in a folder, named by the hash of their recipe, which lies beside each.
// A folder that cannot be written only costs the time to compile again.
class DiskKernelCache final : public KernelCache {
 public:
  explicit DiskKernelCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Under $XDG_CACHE_HOME or ~/.cache; null if neither is set.
  static std::shared_ptr<const KernelCache> for_user();

  [[nodiscard]] std::optional<std::string> find(const std::string& recipe) const override;
  void keep(const std::string& recipe, const std::string& binary) const override;

 private:
  std::filesystem::path folder_;
};

}  // namespace approxgap
