#pragma once

#include <memory>

#include "kernels/backend.hpp"

namespace approxgap {

// Wraps a back end so that the first use of each of its kernels is preceded by a short trial
// against the CPU. A mismatch throws, before any figure from that kernel exists.
std::unique_ptr<Backend> checked_against_cpu(std::unique_ptr<Backend> backend);

}  // namespace approxgap
