// What each shard last said of itself. Only `status` reads these: results never depend on them.
#pragma once

#include <filesystem>

#include "host/study/shard.hpp"

namespace approxgap {

constexpr const char* kRunningState = "running";
constexpr const char* kStoppedState = "stopped";
constexpr const char* kFailedState = "failed";
constexpr const char* kDoneState = "done";

struct ShardRecord {
  Shard shard;
  std::string study;  // its digest
  std::string state = kRunningState;
  std::string message = {};
  double progress = 0;  // the share of its work that is done
  std::string host = {};
  int process = 0;
  double time = 0;      // in seconds since 1970
  double interval = 0;  // until a running shard writes again
};

// The same for studies with the same runs.
std::string digest_of(const Study& study);

// Stamps it with the host, the process and the time.
void write_shard_record(const std::filesystem::path& folder, ShardRecord record);

// Leaves out those that cannot be read.
std::vector<ShardRecord> read_shard_records(const std::filesystem::path& folder);

// It says that it is running, but has fallen silent or its process is gone.
bool is_lost(const ShardRecord& record);

}  // namespace approxgap
