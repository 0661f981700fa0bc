#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace approxgap {

// The instruction sets that this processor runs, fastest first.
std::vector<std::string> supported_instruction_sets();

// Each call works on the calling thread alone: the host runs one model on each core.
std::unique_ptr<Backend> make_cpu_backend();
std::unique_ptr<Backend> make_cpu_backend(const std::string& instruction_set);

}  // namespace approxgap
