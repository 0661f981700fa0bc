// A model's first weights, which are the same on every device.
#pragma once

#include <string>

#include "host/numerics/box.hpp"
#include "kernels/backend.hpp"

namespace approxgap {

struct Initialisation {
  std::string scheme = "spread";  // or "glorot", "he", "lecun", "level_sets"
  double scale = 1;
  unsigned long long seed = 0;
  Box inputs{kMaxInputs, {-1, -1, -1}, {1, 1, 1}};  // as the network sees them
  NumberFormat format = {};
  const Dataset* data = nullptr;  // for level sets
  int stage = 0;
};

ModelState initial_state(const Shape& shape, const Initialisation& how);

}  // namespace approxgap
