#include "benchmarks/gpu_monitor.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <memory>
#include <optional>

#include "kernels/cuda/runtime/cuda_check.hpp"

namespace approxgap::benchmarks {
namespace {

using gpu::check;

// The power cap, and the hardware, thermal and power-brake slowdowns; not idling or set clocks.
constexpr unsigned long long kThrottleReasons = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;

// NVML comes with the driver, and its header with only some toolkits.
template <class... Arguments>
bool call_nvml(const char* name, Arguments... arguments) {
  static void* const kLibrary = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  void* function = kLibrary == nullptr ? nullptr : dlsym(kLibrary, name);
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

std::optional<bool> is_throttled(int ordinal) {
  static const bool kStarted = call_nvml("nvmlInit_v2");
  // NVML numbers the GPUs in its own way, and ignores CUDA_VISIBLE_DEVICES.
  std::array<char, 32> bus{};
  check(cudaDeviceGetPCIBusId(bus.data(), bus.size(), ordinal), "find the GPU's bus");
  void* device = nullptr;
  unsigned long long reasons = 0;
  if (!kStarted || !call_nvml("nvmlDeviceGetHandleByPciBusId_v2", bus.data(), &device) ||
      !call_nvml("nvmlDeviceGetCurrentClocksThrottleReasons", device, &reasons))
    return std::nullopt;
  return (reasons & kThrottleReasons) != 0;
}

using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

// Waiting for it keeps the driver from holding it back until the work has begun.
Event record_event(int ordinal) {
  check(cudaSetDevice(ordinal), "select the GPU");
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "create an event");
  Event owner(event, cudaEventDestroy);
  check(cudaEventRecord(event), "record an event");
  check(cudaEventSynchronize(event), "wait for an event");
  return owner;
}

}  // namespace

Timing time_on_gpu(int ordinal, const std::function<void()>& work) {
  const Event start = record_event(ordinal);
  work();
  const Event end = record_event(ordinal);
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()), "read the events");
  return {1e-3 * milliseconds, is_throttled(ordinal).value_or(false)};
}

std::string describe_gpu_driver(int ordinal) {
  int cuda = 0;
  check(cudaDriverGetVersion(&cuda), "find the driver's version");
  const bool sees_throttling = is_throttled(ordinal).has_value();
  std::array<char, 80> version{"unknown"};
  call_nvml("nvmlSystemGetDriverVersion", version.data(), static_cast<unsigned>(version.size()));
  return fmt::format("{}, CUDA {}.{}{}", version.data(), cuda / 1000, cuda % 1000 / 10,
                     sees_throttling ? "" : ", throttling not visible");
}

}  // namespace approxgap::benchmarks
