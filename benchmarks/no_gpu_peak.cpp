#include "benchmarks/peak.hpp"
#include "kernels/cuda/cuda_backend.hpp"

namespace approxgap::benchmarks {

double gpu_peak_gflops(Precision /*precision*/) { throw NoGpu("this build was made without nvcc"); }

}  // namespace approxgap::benchmarks
