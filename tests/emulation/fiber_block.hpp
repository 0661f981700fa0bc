// A CUDA block on host fibers. Each warp and block runs as far as it can before the next one
// starts, in forward or in reverse order, so code that lacks a barrier gives different results in
// the two.
#pragma once

#include <array>
#include <bit>
#include <boost/context/fiber.hpp>
#include <cmath>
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
  // Runs the cluster that starts at `place`. Throws if the threads disagree about a barrier.
  static void run(BlockPlace place, int cluster_blocks, bool reversed,
                  const std::function<void(FiberBlock&)>& body);

  [[nodiscard]] int index() const { return place_.index; }
  [[nodiscard]] int count() const { return place_.count; }
  [[nodiscard]] int threads() const { return place_.threads; }
  [[nodiscard]] int rank() const { return rank_; }
  void barrier() { wait(State::kAtBarrier); }
  void cluster_barrier() { wait(State::kAtClusterBarrier); }
  void warp_barrier() { wait(State::kAtWarpBarrier); }

  // A copy spoils its destination at once, and arrives as late as it may.
  void start_copy(const void* from, void* to);
  void commit_copies() { ++commits_; }
  void await_copies(int commits_left);

  template <class T>
  T shuffle_xor(T value, int lane_mask) {
    post({value});
    return static_cast<T>(posted_by((rank_ ^ lane_mask) % kWarpSize)[0]);
  }

  // The tensor cores' product, in the layout of the PTX manual. In fp32 it is as rough as they
  // are known to be: operands are cut to TF32, and the sum is cut towards zero.
  template <class T>
  void multiply_fragments(const T (&a)[4], const T (&b)[2], T (&c)[4]) {
    post({cut(a[0]), cut(a[1]), cut(a[2]), cut(a[3]), cut(b[0]), cut(b[1])});
    const int lane = rank_ % kWarpSize;
    for (int k = 0; k < 4; ++k) {
      const int column = lane % 4 * 2 + k % 2;
      double sum = c[k];
      for (int term = 0; term < 8; ++term) {
        sum += posted_by(lane / 4 * 4 + term % 4)[k / 2 + term / 4 * 2] *
               posted_by(column * 4 + term % 4)[4 + term / 4];
      }
      c[k] = static_cast<T>(sum);
      if (std::abs(c[k]) > std::abs(sum)) c[k] = std::nextafter(c[k], T(0));
    }
  }

 private:
  static constexpr int kWarpSize = 32;
  using Posted = std::array<double, 6>;
  enum class State { kAtWarpBarrier, kAtBarrier, kAtClusterBarrier, kDone };

  struct Copy {
    const void* from;
    void* to;
    int commit;
  };
  static constexpr std::size_t kCopyBytes = 16;

  static State run_warp(FiberBlock* lanes, bool reversed);
  static State run_block(FiberBlock* threads, bool reversed);
  void wait(State state);

  // Two slots, because a lane may post its next values before the others have read these.
  void post(const Posted& values) {
    slot_ = 1 - slot_;
    posted_[slot_] = values;
    warp_barrier();
  }
  [[nodiscard]] const Posted& posted_by(int lane) const {
    return neighbours_[rank_ / kWarpSize * kWarpSize + lane].posted_[slot_];
  }

  static double cut(double value) { return value; }
  static double cut(float value) {
    return std::bit_cast<float>(std::bit_cast<unsigned>(value) & 0xffffe000U);
  }

  BlockPlace place_{};
  int rank_ = 0;
  FiberBlock* neighbours_ = nullptr;
  State state_ = State::kAtBarrier;
  int slot_ = 0;
  std::vector<Copy> copies_;
  int commits_ = 0;
  Posted posted_[2] = {};
  boost::context::fiber scheduler_;
  boost::context::fiber thread_;
};

}  // namespace approxgap::testing
