// Saves a study's work as it goes: finished runs in parts, unfinished ones in checkpoints.
#pragma once

#include <mutex>
#include <unordered_map>

#include "host/common/stopwatch.hpp"
#include "host/store/folder.hpp"

namespace approxgap {

// Threads may share it.
class Recorder {
 public:
  // Finds the checkpoints that this origin left of runs that `found` has no result for.
  Recorder(ResultsFolder folder, Origin origin, Settings target, const FolderContents& found,
           double interval_seconds);

  [[nodiscard]] double interval_seconds() const { return interval_seconds_; }

  // None if there is none or it is unreadable: the run then starts over, to the same result.
  [[nodiscard]] std::optional<Checkpoint> resume(const std::string& run_id) const;

  void save(std::span<const Checkpoint> checkpoints);
  void add(std::vector<FinishedRun> runs);

  // Writes the finished runs that are still in memory.
  void flush();
  void flush_if_due();

 private:
  struct Saved {
    std::filesystem::path file;
    Checkpoint summary;  // without the arrays
  };

  void remember(const std::filesystem::path& file, const Checkpoint& checkpoint);
  void forget(const std::string& run_id);
  void write_finished();

  ResultsFolder folder_;
  Origin origin_;
  Settings target_;
  double interval_seconds_;

  mutable std::mutex mutex_;
  std::vector<FinishedRun> finished_;
  std::size_t finished_bytes_ = 0;
  Stopwatch since_flush_;
  std::unordered_map<std::string, Saved> saved_;
  std::map<std::filesystem::path, int> runs_in_file_;  // that still need it
};

}  // namespace approxgap
