// Times work by a GPU's own clock, and asks its driver whether that was held back.
#pragma once

#include <functional>
#include <string>

namespace approxgap::benchmarks {

struct Timing {
  double seconds = 0;
  bool throttled = false;
};

// Between two events. `work` must wait for all that it launches.
Timing time_on_gpu(int ordinal, const std::function<void()>& work);

// It says so too if throttling cannot be seen.
std::string describe_gpu_driver(int ordinal);

}  // namespace approxgap::benchmarks
