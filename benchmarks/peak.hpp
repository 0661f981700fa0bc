// The rate of multiply-adds that a device reaches with nothing else to do, in GFLOP/s.
#pragma once

#include "kernels/shape.hpp"

namespace approxgap::benchmarks {

double cpu_peak_gflops(Precision precision);  // on all cores
double gpu_peak_gflops(Precision precision);  // without tensor cores

}  // namespace approxgap::benchmarks
