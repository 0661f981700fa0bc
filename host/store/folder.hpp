// A results folder. Any number of processes may add to one: each file is immutable, and appears
// by rename.
#pragma once

#include <optional>
#include <span>

#include "host/store/results.hpp"

namespace approxgap {

constexpr const char* kRunsFile = "runs.csv";
constexpr const char* kSummaryFile = "summary.json";
constexpr const char* kReportFile = "report.html";
constexpr const char* kDiagnosisFile = "diagnosis.json";
constexpr const char* kNextStudyFile = "next-study.toml";

struct FolderContents {
  Study plan;                      // the study last run here
  std::vector<RunResult> results;  // each run once, ordered by settings and seed
  std::vector<std::filesystem::path> damaged_parts;
  std::size_t part_count = 0;  // damaged or not

  // The run with the lowest error, if any is finite.
  [[nodiscard]] const RunResult* best() const;

  // Those of `runs` that have no result.
  [[nodiscard]] std::vector<Run> unfinished(std::span<const Run> runs) const;
};

class ResultsFolder {
 public:
  explicit ResultsFolder(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path checkpoints() const { return path_ / "checkpoints"; }
  [[nodiscard]] std::filesystem::path shards() const { return path_ / "shards"; }

  // Throws BadInput if this is no results folder.
  [[nodiscard]] FolderContents read() const;
  [[nodiscard]] bool has_grown_since(const FolderContents& contents) const;

  // What is here already. Changes nothing, and throws BadInput unless `target` may add to it:
  // the folder must hold no other target, nor files of someone else that we would overwrite, nor,
  // if `only_origin` is given, results from any other origin.
  [[nodiscard]] FolderContents inspect(const Settings& target,
                                       const std::optional<Origin>& only_origin) const;

  // Creates the folder if need be, records the plan, and sets the damaged parts aside.
  void begin(const Study& study, const FolderContents& found) const;

  void add_part(const Origin& origin, const Settings& target,
                std::span<const FinishedRun> runs) const;

 private:
  std::filesystem::path path_;
};

// Whether the folder has our mark. Throws BadInput if it lacks that, but has a name that we would
// write.
bool check_folder_is_ours(const std::filesystem::path& folder, const char* mark,
                          const std::vector<std::filesystem::path>& names);

}  // namespace approxgap
