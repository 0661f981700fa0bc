#pragma once

#include <memory>

#include "kernels/dataset.hpp"
#include "kernels/math/random.hpp"

namespace approxgap {

// Random nodes and values, to try a kernel on.
inline std::shared_ptr<const Dataset> trial_data(int inputs, int count) {
  std::vector<double> columns(static_cast<std::size_t>(inputs + 1) * count);
  for (std::size_t k = 0; k < columns.size(); ++k) {
    columns[k] = 2 * random_uniform(0, RandomPurpose::kShuffle, k) - 0.5;
  }
  return std::make_shared<Dataset>(inputs, columns);
}

}  // namespace approxgap
