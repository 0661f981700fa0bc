// NumPy's .npy format, which has no C library.
#pragma once

#include "host/data/arrays.hpp"

namespace approxgap::data {

// `type` is as "<f8".
std::string npy_header(const std::string& type, const Extents& shape);

std::string npy_bytes(const Extents& shape, std::span<const double> values);

}  // namespace approxgap::data
