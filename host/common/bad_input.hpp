#pragma once

#include <stdexcept>

namespace approxgap {

// Something that the user gave is wrong: exit status 2. Any other exception gives status 1.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace approxgap
