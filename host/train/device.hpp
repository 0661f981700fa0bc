#pragma once

#include <memory>
#include <string>

#include "kernels/backend.hpp"

namespace approxgap {

struct OpenedDevice {
  std::unique_ptr<Backend> backend;
  std::string why_no_gpu;  // if "auto" took the CPU
};

// `request` is "auto", "cpu", "cuda" or "cuda:N". A GPU comes checked against the CPU.
// Throws BadInput if the request is malformed or names a GPU that is not there.
OpenedDevice open_device(const std::string& request);

}  // namespace approxgap
