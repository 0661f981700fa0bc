#include "host/store/shard_record.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <chrono>
#include <csignal>

#include "host/common/files.hpp"
#include "host/store/encoding.hpp"

namespace approxgap {
namespace fs = std::filesystem;
namespace {

template <class Record, class Visit>
void for_each_field(Record& record, const Visit& visit) {
  visit("shard", record.shard.index);
  visit("shards", record.shard.count);
  visit("study", record.study);
  visit("state", record.state);
  visit("message", record.message);
  visit("progress", record.progress);
  visit("host", record.host);
  visit("process", record.process);
  visit("time", record.time);
  visit("interval", record.interval);
}

std::string this_host() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

double now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

ShardRecord read_record(const fs::path& path) {
  return decode(path, read_file(path, 1 << 20), [](const Json& document) {
    ShardRecord record;
    for_each_field(record,
                   [&](const char* name, auto& field) { read_field(document, name, field); });
    return record;
  });
}

}  // namespace

std::string digest_of(const Study& study) {
  // A sum, since a stored plan may list the runs in another order.
  unsigned long long sum = 0;
  for (const Run& run : study.runs) sum += std::stoull(run.id, nullptr, 16);
  return fmt::format("{:016x}", sum);
}

void write_shard_record(const fs::path& folder, ShardRecord record) {
  record.host = this_host();
  record.process = getpid();
  record.time = now();
  Json document{{"format", kFormatVersion}};
  for_each_field(record,
                 [&](const char* name, const auto& field) { write_field(document, name, field); });
  publish_text(folder / fmt::format("{}-of-{}.json", record.shard.index, record.shard.count),
               document.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

std::vector<ShardRecord> read_shard_records(const fs::path& folder) {
  std::vector<ShardRecord> records;
  for (const fs::path& path : files_in(folder, ".json")) {
    try {
      ShardRecord record = read_record(path);
      if (record.shard.is_valid()) records.push_back(std::move(record));
    } catch (const DamagedFile&) {
      continue;
    }
  }
  return records;
}

bool is_lost(const ShardRecord& record) {
  constexpr double kClockSkew = 60;
  if (record.state != kRunningState) return false;
  const bool is_gone = record.host == this_host() && kill(record.process, 0) != 0 && errno == ESRCH;
  return is_gone || now() - record.time > 3 * record.interval + kClockSkew;
}

}  // namespace approxgap
