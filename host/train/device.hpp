#pragma once

#include <memory>
#include <string>

#include "kernels/backend.hpp"

namespace approxgap {

struct OpenedDevice {
  std::unique_ptr<Backend> backend;
  std::vector<int> gpus = {};
  std::string why_no_gpu = {};  // if "auto" took the CPU

  [[nodiscard]] std::string describe() const;
};

// `request` is "auto", "cpu", "cuda", "cuda:N" or "cuda:all". A GPU comes checked against the CPU.
// Throws BadInput if the request is malformed or names a GPU that is not there.
OpenedDevice open_device(const std::string& request);

// The ordinals for a request other than "cpu". The ranks on a node take its GPUs in turn.
std::vector<int> choose_gpus(const std::string& request, int visible, int local_rank);

}  // namespace approxgap
