// The values of the key "precision", as docs/precision.md describes them.
#pragma once

#include "host/settings/key.hpp"
#include "kernels/math/number_format.hpp"
#include "kernels/shape.hpp"

namespace approxgap {

struct Arithmetic {
  Precision precision;
  NumberFormat format;  // of the weights
};

Key precision_key();

// `name` is one that the key accepts.
Arithmetic arithmetic_named(const std::string& name);

}  // namespace approxgap
