// A file of unfinished runs. Only the build that wrote it goes on from it.
#pragma once

#include <span>

#include "host/store/results.hpp"

namespace approxgap {

void write_checkpoints(const std::filesystem::path& path, const Origin& origin,
                       std::span<const Checkpoint> checkpoints);

// What such a file holds, without the arrays.
struct CheckpointIndex {
  Origin origin;
  std::vector<Checkpoint> runs;
};
CheckpointIndex read_checkpoint_index(const std::filesystem::path& path);

// Fills in the arrays of an entry of that file's index.
void read_checkpoint(const std::filesystem::path& path, Checkpoint& checkpoint);

Checkpoint without_arrays(Checkpoint checkpoint);

}  // namespace approxgap
