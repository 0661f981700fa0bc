#pragma once

#include <array>
#include <optional>

namespace approxgap {

// In the order of Basis.
constexpr int kBaselineCount = 4;
constexpr const char* kBaselineNames[kBaselineCount] = {"linear", "spline", "chebyshev", "fourier"};

// None where a fit was not asked for, or would take too long.
using BaselineErrors = std::array<std::optional<double>, kBaselineCount>;

}  // namespace approxgap
