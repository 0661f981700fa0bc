#include "tests/emulation/fiber_block.hpp"

#include <cstdint>
#include <cstring>
#include <stdexcept>

namespace approxgap::testing {
namespace {

// Takes each member on to its next wait, again and again while that is `own_barrier`.
template <class State, class Advance>
State run_together(int members, bool reversed, State own_barrier, const Advance& advance) {
  for (;;) {
    const State first = advance(reversed ? members - 1 : 0);
    for (int k = 1; k < members; ++k) {
      if (advance(reversed ? members - 1 - k : k) != first)
        throw std::logic_error("threads wait at different barriers");
    }
    if (first != own_barrier) return first;
  }
}

}  // namespace

void FiberBlock::wait(State state) {
  state_ = state;
  scheduler_ = std::move(scheduler_).resume();
}

void FiberBlock::start_copy(const void* from, void* to) {
  if ((std::bit_cast<std::uintptr_t>(from) | std::bit_cast<std::uintptr_t>(to)) % kCopyBytes != 0)
    std::abort();  // an exception cannot leave a fiber
  std::memset(to, 0xff, kCopyBytes);
  copies_.push_back({from, to, commits_});
}

void FiberBlock::await_copies(int commits_left) {
  std::erase_if(copies_, [&](const Copy& copy) {
    const bool is_due = copy.commit < commits_ - commits_left;
    if (is_due) std::memcpy(copy.to, copy.from, kCopyBytes);
    return is_due;
  });
}

FiberBlock::State FiberBlock::run_warp(FiberBlock* lanes, bool reversed) {
  return run_together(kWarpSize, reversed, State::kAtWarpBarrier, [&](int lane) {
    lanes[lane].thread_ = std::move(lanes[lane].thread_).resume();
    return lanes[lane].state_;
  });
}

FiberBlock::State FiberBlock::run_block(FiberBlock* threads, bool reversed) {
  return run_together(threads->threads() / kWarpSize, reversed, State::kAtBarrier,
                      [&](int warp) { return run_warp(threads + warp * kWarpSize, reversed); });
}

void FiberBlock::run(BlockPlace place, int cluster_blocks, bool reversed,
                     const std::function<void(FiberBlock&)>& body) {
  std::vector<std::vector<FiberBlock>> blocks(cluster_blocks);
  for (std::vector<FiberBlock>& threads : blocks) {
    threads.resize(place.threads);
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
    ++place.index;
  }
  run_together(cluster_blocks, reversed, State::kAtClusterBarrier,
               [&](int block) { return run_block(blocks[block].data(), reversed); });
}

}  // namespace approxgap::testing
