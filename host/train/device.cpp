#include "host/train/device.hpp"

#include <fmt/format.h>

#include <regex>

#include "host/common/bad_input.hpp"
#include "host/train/checked_backend.hpp"
#include "host/train/disk_kernel_cache.hpp"
#include "kernels/cpu/cpu_backend.hpp"

namespace approxgap {

OpenedDevice open_device(const std::string& request) {
  std::smatch parts;
  if (!std::regex_match(request, parts, std::regex(R"(auto|cpu|cuda(?::(\d{1,4}))?)"))) {
    throw BadInput(fmt::format("--device must be auto, cpu, cuda or cuda:N, not {}", request));
  }
  if (request == "cpu") return {make_cpu_backend(), ""};
  try {
    const int ordinal = parts[1].matched ? std::stoi(parts[1]) : 0;
    return {checked_against_cpu(make_cuda_backend(ordinal, DiskKernelCache::for_user())), ""};
  } catch (const NoGpu& reason) {
    if (request == "auto") return {make_cpu_backend(), reason.what()};
    throw BadInput(fmt::format("--device {}: no usable CUDA GPU: {}. Use --device cpu or auto",
                               request, reason.what()));
  }
}

}  // namespace approxgap
