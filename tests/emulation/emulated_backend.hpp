// The GPU back end's own kernels and launchers, run on the host.
#pragma once

#include "kernels/backend.hpp"

namespace approxgap::testing {

struct Emulation {
  bool reversed = false;

  // Faults, for testing that they are caught.
  bool skip_barriers = false;
  double product_error = 0;  // relative
};

std::unique_ptr<Backend> make_emulated_backend(const Emulation& emulation);

// The shapes for which the fused kernel is compiled here.
std::vector<Shape> emulated_fused_shapes();

}  // namespace approxgap::testing
