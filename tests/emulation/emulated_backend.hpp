// The GPU back end's own kernels and launchers, run on the host.
#pragma once

#include "kernels/backend.hpp"

namespace approxgap::testing {

struct Emulation {
  bool reversed = false;
  int multiprocessors = 1;  // with many, small groups run in parts
  int shared_bytes = 227 << 10;
  int architecture = 90;  // for the shapes that have a tensor kernel here

  // Faults, for testing that they are caught.
  bool skip_barriers = false;
  double product_error = 0;  // relative
};

std::unique_ptr<Backend> make_emulated_backend(const Emulation& emulation);

// The shapes for which the fused kernels are compiled here. Others, unless they are wide, go
// as on a GPU without tensor cores.
std::vector<Shape> emulated_narrow_shapes();
std::vector<Shape> emulated_tensor_shapes();

}  // namespace approxgap::testing
