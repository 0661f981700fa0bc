// One of the paper's studies, and what its runs say.
#pragma once

#include <map>

#include "host/measure/network.hpp"
#include "host/paper/claim.hpp"
#include "host/report/summary.hpp"

namespace approxgap::paper {

using Selection = std::function<bool(const RunResult&)>;

// As the paper trains, or as well as we can.
enum class Training { kPapers, kBest };
const char* name_of(Training training);
Selection trained_by(Training training, const Selection& also = {});
Selection with(const char* key, long long value);

class Experiment {
 public:
  Experiment(std::string name, std::string text, const std::string& file_name);

  // Keeps those of the folder's results that the study asks for.
  void take_results(const FolderContents& contents);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Study& study() const { return study_; }
  [[nodiscard]] Target& target() const { return *study_.function; }
  [[nodiscard]] const Summary& summary() const { return summary_; }

  // The lowest attainable error at each value of a sweep key, with its seeds' 10th and 90th
  // percentile.
  [[nodiscard]] Curve error_against(const char* key, std::string name,
                                    const Selection& selection) const;

  // Of the configuration with the lowest attainable error. The uncertainty reaches those
  // percentiles.
  [[nodiscard]] Reading lowest_attainable(const Selection& selection) const;

  // With its 95% interval, of the configuration whose errors have the lowest geometric mean.
  [[nodiscard]] Reading slope_in_dx(const Selection& selection) const;

  // Null if no run has a finite error.
  [[nodiscard]] const RunResult* best_run(const Selection& selection) const;
  [[nodiscard]] Reading lowest_error(const Selection& selection) const;
  [[nodiscard]] Network network_of(const RunResult& run) const;

 private:
  [[nodiscard]] std::vector<const GridSummary*> best_first(const Selection& selection) const;

  std::string name_;
  std::string text_;
  Study study_;
  std::unique_ptr<FolderContents> contents_;
  Summary summary_;
};

using Experiments = std::map<std::string, Experiment>;

// The shipped studies, but for those that `own_folder` has a file for, if it is given.
Experiments load_experiments(bool quick, const std::filesystem::path& own_folder);

}  // namespace approxgap::paper
