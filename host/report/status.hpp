// How far the study in a folder has come.
#pragma once

#include "host/store/folder.hpp"
#include "host/store/shard_record.hpp"

namespace approxgap {

struct Status {
  Settings target;
  std::size_t runs = 0;  // of the study last run there
  std::size_t finished = 0;
  std::size_t diverged = 0;
  std::vector<std::filesystem::path> damaged_parts = {};

  // One for each shard of the latest split. They may also be "lost" or "not started".
  std::vector<ShardRecord> shards = {};
};

Status read_status(const ResultsFolder& folder);

std::string status_as_text(const Status& status);
std::string status_as_json(const Status& status);

}  // namespace approxgap
