// The runs that show what limits one configuration: itself, and changes to it, on the same seeds.
#pragma once

#include "host/study/study.hpp"
#include "host/targets/target.hpp"

namespace approxgap {

// The first four are the limits that a diagnosis can name. The last is the two before it together.
enum Change { kGrid, kPrecision, kOptimizer, kCapacity, kOptimizerAndCapacity, kChangeCount };
constexpr const char* kChangeNames[kChangeCount] = {"grid", "precision", "optimizer", "capacity",
                                                    "optimizer_and_capacity"};

struct Trial {
  std::string description;  // "dx = 0.0125", or why there are no runs
  std::vector<Run> runs;
};

struct Experiment {
  std::string label;
  std::vector<Run> base;
  std::array<Trial, kChangeCount> trials;
};

// One for each configuration and dx.
std::vector<Experiment> plan_experiments(const Study& study, const Domain& domain);

// All their runs, each once.
Study study_of(const Study& given, std::span<const Experiment> experiments);

}  // namespace approxgap
