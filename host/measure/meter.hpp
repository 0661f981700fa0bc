// Measures the true L2 error of networks against one target.
#pragma once

#include "host/measure/network.hpp"
#include "host/measure/refinement.hpp"
#include "kernels/backend.hpp"

namespace approxgap {

class Meter {
 public:
  // `target` is prepared, and outlives the meter.
  explicit Meter(const Target& target);

  // The networks share a shape. Each result depends on its own network alone.
  [[nodiscard]] std::vector<Measurement> measure(Backend& backend,
                                                 std::span<const Network> networks) const;

  [[nodiscard]] double target_norm() const { return norm_; }

  // Takes the domain to [-1, 1] and the target to mean 0 and variance 1.
  [[nodiscard]] Scaling normalisation() const;

 private:
  [[nodiscard]] std::vector<Measurement> measure_together(Backend& backend,
                                                          std::span<const Network> networks,
                                                          double tolerance) const;
  [[nodiscard]] Measurement measure_constant(double value) const;

  const Target& target_;
  Box domain_;
  std::vector<Box> pieces_;
  double norm_ = 0;
  double mean_ = 0;
  double deviation_ = 0;
};

}  // namespace approxgap
