// The division of runs among processes.
#pragma once

#include <span>

#include "host/study/study.hpp"
#include "host/targets/target.hpp"

namespace approxgap {

constexpr int kMaxShards = 1'000'000;

struct Shard {
  int index = 0;
  int count = 1;

  [[nodiscard]] bool is_valid() const { return index >= 0 && index < count && count <= kMaxShards; }
};

// From "I/N". Throws BadInput.
Shard parse_shard(const std::string& text);

// This shard's share of the study, which depends on nothing else: not on what is already done.
std::vector<Run> select_shard(std::span<const Run> runs, const Domain& domain, Shard shard);

}  // namespace approxgap
