// Levenberg-Marquardt on a smooth function, taken down to one error after another.
#pragma once

#include "benchmarks/gpu_monitor.hpp"
#include "benchmarks/training_case.hpp"
#include "host/train/population.hpp"

namespace approxgap::benchmarks {

using Timer = std::function<Timing(const std::function<void()>&)>;

Timing time_on_host(const std::function<void()>& work);

class Descent {
 public:
  // `sweep` has more keys, as a TrainingCase takes them.
  Descent(Backend& backend, const std::string& sweep, Timer timer = time_on_host);

  // Until the median true relative error is at most `goal`. Measuring it is off the clock.
  // Throws if it never is.
  void reach(double goal);

  [[nodiscard]] const TrainingCase& work() const { return work_; }
  [[nodiscard]] const std::string& kernel_name() const { return population_.kernel_name(); }
  [[nodiscard]] Timing timing() const { return timing_; }
  [[nodiscard]] long long steps() const { return steps_; }

 private:
  [[nodiscard]] double median_error() const;

  Backend& backend_;
  Timer timer_;
  TrainingCase work_;
  std::vector<Model> models_;
  Population population_;
  Timing timing_;
  long long steps_ = 0;
};

}  // namespace approxgap::benchmarks
