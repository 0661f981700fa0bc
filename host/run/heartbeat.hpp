// Keeps a shard's record up to date, from a thread of its own.
#pragma once

#include <atomic>
#include <future>

#include "host/store/shard_record.hpp"

namespace approxgap {

class Heartbeat {
 public:
  // Writes at once, and throws if it cannot. `progress` outlives it.
  Heartbeat(std::filesystem::path folder, ShardRecord record, const std::atomic<double>& progress);

  void end(const char* state, const std::string& message = "");

 private:
  void try_to_write();

  std::filesystem::path folder_;
  ShardRecord record_;
  const std::atomic<double>& progress_;
  std::future<void> beating_;
  std::promise<void> ending_;  // last, so that it is given up before the thread is waited for
};

}  // namespace approxgap
