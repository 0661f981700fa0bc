// The solution between the solver's nodes and steps, by local Lagrange interpolation. That is as
// good as summing the modes, because the top third are zero and the rest decay to the tolerance.
#pragma once

#include <deque>
#include <vector>

#include "host/burgers/initial_data.hpp"

namespace approxgap::burgers {

// u - mean on the grid of the moving frame.
struct Snapshot {
  double time = 0;
  std::vector<double> values;
};

class History {
 public:
  // A time is interpolated from this many snapshots on either side.
  static constexpr std::size_t kMargin = 4;

  explicit History(const InitialData& data) : data_(data) {}

  void add(Snapshot snapshot);

  // Drops all but what times from end() onwards need.
  void forget_past();

  [[nodiscard]] const std::deque<Snapshot>& snapshots() const { return snapshots_; }
  [[nodiscard]] std::size_t stored_values() const { return stored_values_; }

  // The span of times that `at` covers. It needs 2 * kMargin snapshots.
  [[nodiscard]] double start() const { return snapshots_[kMargin - 1].time; }
  [[nodiscard]] double end() const { return snapshots_[snapshots_.size() - kMargin].time; }

  [[nodiscard]] double at(double x, double t) const;
  [[nodiscard]] double at_comoving(double x, double t) const;

 private:
  const InitialData& data_;
  std::deque<Snapshot> snapshots_;
  std::size_t stored_values_ = 0;
};

}  // namespace approxgap::burgers
