#include "benchmarks/gpu_monitor.hpp"
#include "benchmarks/peak.hpp"
#include "kernels/cuda/cuda_backend.hpp"

namespace approxgap::benchmarks {

constexpr const char* kReason = "this build was made without nvcc";

double gpu_peak_gflops(Precision /*precision*/) { throw NoGpu(kReason); }
Timing time_on_gpu(int /*ordinal*/, const std::function<void()>& /*work*/) { throw NoGpu(kReason); }
std::string describe_gpu_driver(int /*ordinal*/) { throw NoGpu(kReason); }

}  // namespace approxgap::benchmarks
