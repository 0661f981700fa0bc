// Training nodes, as one column for each input and a last one for the values.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

namespace approxgap {

class Dataset {
 public:
  // Each column goes on cyclically for this many entries, so that a kernel reads a tile of a
  // batch without wrapping around.
  static constexpr int kOverhang = 256;

  // `columns` holds inputs + 1 columns of equal length. The nodes are shuffled, in an order that
  // depends on their number alone, so that any window of them is a fair sample.
  Dataset(int inputs, std::span<const double> columns);

  [[nodiscard]] int inputs() const { return inputs_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return std::ptrdiff_t{size_} + kOverhang; }

  template <class T>
  [[nodiscard]] std::span<const T> columns() const {
    if constexpr (std::is_same_v<T, float>) {
      return rounded_;
    } else {
      return exact_;
    }
  }

  [[nodiscard]] std::span<const double> column(int index) const {
    return {exact_.data() + index * stride(), static_cast<std::size_t>(size_)};
  }
  [[nodiscard]] std::span<const double> values() const { return column(inputs_); }

 private:
  int inputs_;
  int size_;
  std::vector<double> exact_;
  std::vector<float> rounded_;
};

}  // namespace approxgap
