// A CUDA block on host fibers. Each warp runs as far as it can before the next one starts, in
// forward or in reverse order, so code that lacks a barrier gives different results in the two.
#pragma once

#include <boost/context/fiber.hpp>
#include <functional>
#include <vector>

namespace approxgap::testing {

struct BlockPlace {
  int index;
  int count;
  int threads;
};

class FiberBlock {
 public:
  // Throws if the threads disagree about a barrier.
  static void run(BlockPlace place, bool reversed, const std::function<void(FiberBlock&)>& body);

  [[nodiscard]] int index() const { return place_.index; }
  [[nodiscard]] int count() const { return place_.count; }
  [[nodiscard]] int threads() const { return place_.threads; }
  [[nodiscard]] int rank() const { return rank_; }
  void barrier() { wait(State::kAtBarrier); }
  void warp_barrier() { wait(State::kAtWarpBarrier); }

  template <class T>
  T shuffle_xor(T value, int lane_mask) {
    // Two slots, because a lane may post its next value before its partner has read this one.
    slot_ = 1 - slot_;
    posted_[slot_] = value;
    warp_barrier();
    return static_cast<T>(neighbours_[rank_ ^ lane_mask].posted_[slot_]);
  }

 private:
  enum class State { kAtWarpBarrier, kAtBarrier, kDone };

  static State run_warp(FiberBlock* lanes, bool reversed);
  void wait(State state);

  BlockPlace place_{};
  int rank_ = 0;
  FiberBlock* neighbours_ = nullptr;
  State state_ = State::kAtBarrier;
  int slot_ = 0;
  double posted_[2] = {};
  boost::context::fiber scheduler_;
  boost::context::fiber thread_;
};

}  // namespace approxgap::testing
