#include "host/train/device.hpp"

#include <fmt/format.h>

#include <numeric>
#include <regex>

#include "host/cluster/launcher.hpp"
#include "host/common/bad_input.hpp"
#include "host/train/checked_backend.hpp"
#include "host/train/device_pool.hpp"
#include "host/train/disk_kernel_cache.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/parallel.hpp"

namespace approxgap {

std::string OpenedDevice::describe() const {
  std::string text = backend->device();
  if (!gpus.empty()) text += fmt::format(", GPU {}", fmt::join(gpus, " and "));
  text += fmt::format(", {} thread{}", threads_in_use(), threads_in_use() == 1 ? "" : "s");
  return why_no_gpu.empty() ? text : fmt::format("{} (no GPU: {})", text, why_no_gpu);
}

std::vector<int> choose_gpus(const std::string& request, int visible, int local_rank) {
  // With none visible, opening the first says why.
  std::vector<int> all(std::max(visible, 1));
  std::iota(all.begin(), all.end(), 0);
  if (request == "cuda:all") return all;
  if (request.starts_with("cuda:")) return {std::stoi(request.substr(request.find(':') + 1))};
  return {all[local_rank % all.size()]};
}

OpenedDevice open_device(const std::string& request) {
  if (!std::regex_match(request, std::regex(R"(auto|cpu|cuda(:(\d{1,4}|all))?)"))) {
    throw BadInput(
        fmt::format("--device must be auto, cpu, cuda, cuda:N or cuda:all, not {}", request));
  }
  if (request == "cpu") return {make_cpu_backend()};
  try {
    const std::vector<int> gpus = choose_gpus(request, count_gpus(), read_local_rank());
    std::vector<std::unique_ptr<Backend>> devices;
    devices.reserve(gpus.size());
    for (const int ordinal : gpus)
      devices.push_back(
          checked_against_cpu(make_cuda_backend(ordinal, DiskKernelCache::for_user())));
    return {pool_of(std::move(devices)), gpus};
  } catch (const NoGpu& reason) {
    if (request == "auto") return {make_cpu_backend(), {}, reason.what()};
    throw BadInput(fmt::format("--device {}: no usable CUDA GPU: {}. Use --device cpu or auto",
                               request, reason.what()));
  }
}

}  // namespace approxgap
