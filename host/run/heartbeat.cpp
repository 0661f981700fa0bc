#include "host/run/heartbeat.hpp"

namespace approxgap {

Heartbeat::Heartbeat(std::filesystem::path folder, ShardRecord record,
                     const std::atomic<double>& progress)
    : folder_(std::move(folder)), record_(std::move(record)), progress_(progress) {
  record_.progress = progress_;
  write_shard_record(folder_, record_);
  beating_ = std::async(std::launch::async, [this, ended = ending_.get_future()] {
    const std::chrono::duration<double> interval(record_.interval);
    while (ended.wait_for(interval) == std::future_status::timeout) try_to_write();
  });
}

void Heartbeat::end(const char* state, const std::string& message) {
  ending_.set_value();
  beating_.wait();
  record_.state = state;
  record_.message = message;
  try_to_write();
}

// A record is not worth stopping for, nor hiding the failure that it reports.
void Heartbeat::try_to_write() {
  record_.progress = record_.state == kDoneState ? 1 : progress_.load();
  try {
    write_shard_record(folder_, record_);
  } catch (const std::system_error&) {
    return;
  }
}

}  // namespace approxgap
