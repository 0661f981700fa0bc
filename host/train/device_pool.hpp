#pragma once

#include "kernels/backend.hpp"

namespace approxgap {

// Several devices as one: each group goes to the one with the least work. Throws BadInput unless
// they are of one kind, since a run's bits must not depend on which it gets.
std::unique_ptr<Backend> pool_of(std::vector<std::unique_ptr<Backend>> devices);

}  // namespace approxgap
