#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace approxgap {

// The instruction sets that this processor runs, fastest first.
std::vector<std::string> supported_instruction_sets();

// The host runs one model on each core. Only Levenberg-Marquardt also uses the idle ones.
std::unique_ptr<Backend> make_cpu_backend();
std::unique_ptr<Backend> make_cpu_backend(const std::string& instruction_set);

}  // namespace approxgap
