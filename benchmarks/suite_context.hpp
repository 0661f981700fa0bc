#pragma once

#include "host/train/device.hpp"

namespace approxgap::benchmarks {

// Puts the build and the machine into the results.
void describe_setting(const OpenedDevice& device);

}  // namespace approxgap::benchmarks
