#include "host/train/disk_kernel_cache.hpp"

#include <cstdlib>
#include <system_error>

#include "host/common/bad_input.hpp"
#include "host/common/files.hpp"
#include "host/common/text.hpp"

namespace approxgap {

std::shared_ptr<const KernelCache> DiskKernelCache::for_user() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", "approxgap"}, {"HOME", ".cache/approxgap"}}) {
    const char* base = std::getenv(variable);
    if (base != nullptr && *base == '/') {
      return std::make_shared<DiskKernelCache>(std::filesystem::path(base) / below);
    }
  }
  return nullptr;
}

std::optional<std::string> DiskKernelCache::find(const std::string& recipe) const {
  constexpr std::size_t kLargestKernel = 64 << 20;
  try {
    return read_file(folder_ / (hash_text(recipe) + ".cubin"), kLargestKernel);
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

void DiskKernelCache::keep(const std::string& recipe, const std::string& binary) const {
  try {
    std::filesystem::create_directories(folder_);
    publish_text(folder_ / (hash_text(recipe) + ".txt"), recipe);
    publish_text(folder_ / (hash_text(recipe) + ".cubin"), binary);
  } catch (const std::system_error&) {
    return;
  }
}

}  // namespace approxgap
