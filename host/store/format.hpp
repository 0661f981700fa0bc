// The files of a results folder, as docs/results.md describes them.
#pragma once

#include <span>

#include "host/store/results.hpp"
#include "host/store/zip_file.hpp"

namespace approxgap {

constexpr int kFormatVersion = 1;

// The study last run in the folder, which says what is missing.
void write_plan(const std::filesystem::path& path, const Study& study);
Study read_plan(const std::filesystem::path& path);

void write_part(const std::filesystem::path& path, const Origin& origin, const Settings& target,
                std::span<const FinishedRun> runs);

struct PartContents {
  Settings target;
  std::vector<RunResult> results;
};
PartContents read_part(const std::filesystem::path& path);

// Reads the bulk of stored runs, opening each part once.
class ArrayReader {
 public:
  RunCurve curve(const RunResult& result);
  std::vector<double> parameters(const RunResult& result);

 private:
  std::vector<double> read(const RunResult& result, const std::string& entry, long long count);

  std::map<std::filesystem::path, ZipReader> open_parts_;
};

void write_checkpoints(const std::filesystem::path& path, const Origin& origin,
                       std::span<const Checkpoint> checkpoints);

// What a file of checkpoints holds, without the arrays.
struct CheckpointIndex {
  Origin origin;
  std::vector<Checkpoint> runs;
};
CheckpointIndex read_checkpoint_index(const std::filesystem::path& path);

// Fills in the arrays of an entry of that file's index.
void read_checkpoint(const std::filesystem::path& path, Checkpoint& checkpoint);

}  // namespace approxgap
