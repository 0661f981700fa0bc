// The CPU's trainers that are built on the sample pass.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/cpu/isa_pass_kernels.hpp"

namespace approxgap::cpu {

// A large model spreads over the threads that are idle, with the same bits.
std::unique_ptr<Trainer> make_cpu_lm_trainer(const PassKernels& kernels, const Shape& shape,
                                             std::span<Model> models);

std::unique_ptr<Trainer> make_rounded_trainer(const PassKernels& kernels, const Shape& shape,
                                              std::span<Model> models);

}  // namespace approxgap::cpu
