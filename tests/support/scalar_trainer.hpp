// The oracle: a plain fp64 trainer, one sample at a time, that shares no code with the kernels.
#pragma once

#include <vector>

#include "kernels/backend.hpp"

namespace approxgap::testing {

double scalar_output(const Shape& shape, const std::vector<double>& parameters,
                     const std::vector<double>& point);

struct Sample {
  std::vector<double> point;
  double value;
};

struct LossAndGradient {
  double loss = 0;
  std::vector<double> gradient;
};

// With `bits`, the operands of the products are rounded to that many.
LossAndGradient scalar_gradient(const Shape& shape, const std::vector<double>& parameters,
                                const std::vector<Sample>& batch, int bits = 0);

// The model's state after all its steps.
ModelState scalar_train(const Shape& shape, const Model& model, int bits = 0);

}  // namespace approxgap::testing
