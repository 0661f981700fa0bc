// A model's first weights, which depend on its seed and shape alone.
#pragma once

#include <string>

#include "host/numerics/box.hpp"
#include "kernels/backend.hpp"

namespace approxgap {

struct Initialisation {
  std::string scheme = "spread";  // or "glorot", "he", "lecun"
  double scale = 1;
  unsigned long long seed = 0;
  Box inputs{kMaxInputs, {-1, -1, -1}, {1, 1, 1}};  // as the network sees them
};

ModelState initial_state(const Shape& shape, const Initialisation& how);

}  // namespace approxgap
