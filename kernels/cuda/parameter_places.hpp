#pragma once

#include <vector>

namespace approxgap::gpu {

// A model's arrays on the device: their length, and where each parameter is if not in its order.
struct ParameterPlaces {
  int values = 0;
  std::vector<int> places = {};

  [[nodiscard]] std::size_t of(std::size_t parameter) const {
    return places.empty() ? parameter : places[parameter];
  }
};

}  // namespace approxgap::gpu
