// Models of one shape, in as many trainers as the back end wants.
#pragma once

#include "host/common/stopwatch.hpp"
#include "kernels/backend.hpp"
#include "kernels/parallel.hpp"

namespace approxgap {

class Population {
 public:
  Population(Backend& backend, const Shape& shape, Precision precision, std::span<Model> models)
      : kernel_(backend.choose_kernel(shape, precision, models.front().settings)) {
    while (!models.empty()) {
      const std::size_t count = std::min<std::size_t>(kernel_.largest_group, models.size());
      trainers_.push_back(backend.load(shape, precision, models.first(count)));
      models = models.subspan(count);
    }
  }

  [[nodiscard]] const std::string& kernel_name() const { return kernel_.name; }

  void advance(long long steps) {
    parallel_for(trainers_.size(), [&](std::size_t k) { trainers_[k]->advance(steps, 0); });
  }

  double seconds_for(long long steps) {
    const Stopwatch clock;
    advance(steps);
    return clock.seconds();
  }

  void fetch() {
    for (const auto& trainer : trainers_) trainer->fetch();
  }

 private:
  KernelChoice kernel_;
  std::vector<std::unique_ptr<Trainer>> trainers_;
};

}  // namespace approxgap
