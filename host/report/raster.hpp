// Lays a file's nodes on the cells of a map.
#pragma once

#include "host/data/samples.hpp"

namespace approxgap {

// Over the first two axes.
class Raster {
 public:
  explicit Raster(const data::Samples& samples);

  [[nodiscard]] int columns() const { return counts_[0]; }
  [[nodiscard]] int rows() const { return counts_[1]; }

  // For each cell, row after row, the chosen node with the highest score; or -1 if it has none.
  [[nodiscard]] std::vector<std::ptrdiff_t> nodes(
      const std::function<double(std::size_t)>& score_of) const;

 private:
  const data::Samples& samples_;
  std::array<int, 2> counts_{};
};

}  // namespace approxgap
