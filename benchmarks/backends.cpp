// Apart from the harness, so that the solver's benchmark links no kernels.
#include "benchmarks/harness.hpp"
#include "host/train/device.hpp"

namespace approxgap::benchmarks {

std::vector<NamedBackend> available_backends() {
  std::vector<NamedBackend> backends{{"cpu", open_device("cpu").backend}};
  if (OpenedDevice best = open_device("auto"); best.why_no_gpu.empty()) {
    backends.push_back({"cuda", std::move(best.backend)});
  }
  for (const NamedBackend& each : backends)
    benchmark::AddCustomContext(each.name, each.backend->device());
  return backends;
}

}  // namespace approxgap::benchmarks
