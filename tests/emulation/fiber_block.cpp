#include "tests/emulation/fiber_block.hpp"

#include <algorithm>
#include <stdexcept>

namespace approxgap::testing {

void FiberBlock::wait(State state) {
  state_ = state;
  scheduler_ = std::move(scheduler_).resume();
}

FiberBlock::State FiberBlock::run_warp(FiberBlock* lanes, bool reversed) {
  do {
    for (int k = 0; k < kWarpSize; ++k) {
      FiberBlock& lane = lanes[reversed ? kWarpSize - 1 - k : k];
      lane.thread_ = std::move(lane.thread_).resume();
    }
    if (std::any_of(lanes, lanes + kWarpSize,
                    [&](const FiberBlock& lane) { return lane.state_ != lanes->state_; })) {
      throw std::logic_error("the lanes of a warp wait at different places");
    }
  } while (lanes->state_ == State::kAtWarpBarrier);
  return lanes->state_;
}

void FiberBlock::run(BlockPlace place, bool reversed,
                     const std::function<void(FiberBlock&)>& body) {
  std::vector<FiberBlock> threads(place.threads);
  for (int rank = 0; rank < place.threads; ++rank) {
    FiberBlock& self = threads[rank];
    self.place_ = place;
    self.rank_ = rank;
    self.neighbours_ = threads.data();
    self.thread_ =
        boost::context::fiber(std::allocator_arg, boost::context::fixedsize_stack(64 << 10),
                              [&self, &body](boost::context::fiber&& scheduler) {
                                self.scheduler_ = std::move(scheduler);
                                body(self);
                                self.state_ = State::kDone;
                                return std::move(self.scheduler_);
                              });
  }
  const int warps = place.threads / kWarpSize;
  for (int done = 0; done < warps;) {
    for (int k = 0; k < warps; ++k) {
      const int first = kWarpSize * (reversed ? warps - 1 - k : k);
      done += run_warp(&threads[first], reversed) == State::kDone ? 1 : 0;
    }
    if (done > 0 && done < warps) throw std::logic_error("some warps left before a barrier");
  }
}

}  // namespace approxgap::testing
