// What a folder's runs say, by configuration and dx. Every report is a view of this.
#pragma once

#include "host/report/slope.hpp"
#include "host/store/folder.hpp"
#include "host/targets/target.hpp"

namespace approxgap {

struct GridSummary {
  double dx = 0;
  std::span<const RunResult> runs;
  Attainable attainable;
  std::optional<Slope> local_slope;  // from the next coarser dx
  std::size_t missing = 0;
  std::size_t runaway_weights = 0;
  double target_norm = 0;
  BaselineErrors baselines = {};  // RMS, with the offsets weighted equally

  [[nodiscard]] long long parameters() const { return runs.front().parameters; }
  [[nodiscard]] double relative_error() const { return attainable.error() / target_norm; }
};

// The runs differ in their seeds alone.
GridSummary summarise_grid(std::span<const RunResult> runs, double volume);

// All settings but dx and the seed.
struct Configuration {
  Settings settings;
  std::string label;               // the settings that tell it from the others
  std::vector<GridSummary> grids;  // coarsest first
  std::optional<Slope> slope;
  std::map<std::string, std::size_t> stop_reasons;
};

// The lowest attainable error at one dx, or at one size.
struct Minimum {
  std::size_t configuration;
  const GridSummary* grid;
};

struct MissingRuns {
  std::string label;
  std::vector<long long> seeds;
};

// Refers to the contents that it was made from.
struct Summary {
  const FolderContents* contents = nullptr;
  Domain domain;
  Settings common;  // to all configurations
  std::vector<Configuration> configurations;
  std::vector<Minimum> minima;  // coarsest first
  std::vector<Minimum>
      smallest;  // by size, each with a lower error at some dx than all smaller ones
  std::vector<Origin> origins;
  std::vector<MissingRuns> missing;
  std::size_t missing_count = 0;
};

Summary summarise(const FolderContents& contents, const Domain& domain);

}  // namespace approxgap
