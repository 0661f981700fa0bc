// The cost of runs, and their division among processes.
#pragma once

#include <span>

#include "host/study/study.hpp"
#include "host/targets/target.hpp"

namespace approxgap {

// The work of one training step, in about the time of one multiply-add.
double step_cost(const Settings& settings, const Domain& domain);

struct Shard {
  int index = 0;
  int count = 1;
};

// From "I/N". Throws BadInput.
Shard parse_shard(const std::string& text);

// This shard's share of the study, which depends on nothing else: not on what is already done.
std::vector<Run> select_shard(std::span<const Run> runs, const Domain& domain, Shard shard);

}  // namespace approxgap
