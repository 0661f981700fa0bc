#include "kernels/dataset.hpp"

#include <numeric>
#include <utility>

#include "kernels/math/random.hpp"

namespace approxgap {

Dataset::Dataset(int inputs, std::span<const double> columns)
    : inputs_(inputs), size_(static_cast<int>(columns.size() / (inputs + 1))) {
  // Written out because the order that std::shuffle gives differs between standard libraries.
  std::vector<int> order(size_);
  std::iota(order.begin(), order.end(), 0);
  for (int last = size_ - 1; last > 0; --last) {
    std::swap(order[last], order[random_below(last + 1, 0, RandomPurpose::kShuffle, last)]);
  }

  exact_.reserve((inputs + 1) * stride());
  for (std::size_t start = 0; start < columns.size(); start += size_) {
    for (const int node : order) exact_.push_back(columns[start + node]);
    for (int k = 0; k < kOverhang; ++k) exact_.push_back(columns[start + order[k % size_]]);
  }
  rounded_.assign(exact_.begin(), exact_.end());
}

}  // namespace approxgap
