// The work between the cuBLAS and cuSOLVER calls of Levenberg-Marquardt.
#pragma once

#include "kernels/cuda/device/pass_sums.hpp"

namespace approxgap::gpu {

// For each sample.
struct RunSamples {
  SampleBlock samples;
  PassJob job;
  const DeviceModel<double>* model;

  APPROXGAP_INLINE void operator()(long long index) const {
    samples.run(job, *model, static_cast<int>(index));
  }
};

// For each entry of a block of the Jacobian, column after column.
struct FillJacobian {
  SampleBlock samples;
  const Factors* factors;
  double* jacobian;

  APPROXGAP_INLINE void operator()(long long index) const {
    const Factors own = factors[index / samples.samples];
    const long long sample = index % samples.samples;
    jacobian[index] = samples.planes[own.left][sample] * samples.planes[own.right][sample];
  }
};

// A warp for each pair of factors.
struct AddProducts {
  static constexpr int kMaxThreads = kWarpSize;
  struct Shared {};

  SampleBlock samples;
  const Factors* factors;
  double* totals;

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& /*shared*/) const {
    const double part = samples.warp_sum(block, factors[block.index()]);
    double& total = totals[block.index()];
    if (block.rank() == 0) total = samples.first_sample == 0 ? part : total + part;
  }
};

// For each entry of a square matrix. Only the lower triangle is in use.
struct ShiftDiagonal {
  const double* gram;
  double* shifted;
  long long size;
  double shift;

  APPROXGAP_INLINE void operator()(long long index) const {
    const long long row = index % size;
    const long long column = index / size;
    shifted[index] = row < column ? 0 : gram[index] + (row == column ? shift : 0);
  }
};

struct CopyStrided {
  const double* from;
  long long stride;
  double* to;

  APPROXGAP_INLINE void operator()(long long index) const { to[index] = from[index * stride]; }
};

}  // namespace approxgap::gpu
