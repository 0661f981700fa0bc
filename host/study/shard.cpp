#include "host/study/shard.hpp"

#include <fmt/format.h>

#include <queue>
#include <regex>

#include "host/study/course.hpp"

namespace approxgap {

Shard parse_shard(const std::string& text) {
  std::smatch parts;
  if (std::regex_match(text, parts, std::regex(R"((\d{1,7})/(\d{1,7}))"))) {
    const Shard shard{std::stoi(parts[1]), std::stoi(parts[2])};
    if (shard.is_valid()) return shard;
  }
  throw BadInput(fmt::format(
      "--shard must be auto, or I/N with I from 0 to N - 1, such as 0/4, not {}", text));
}

std::vector<Run> select_shard(std::span<const Run> runs, const Domain& domain, Shard shard) {
  if (shard.count == 1) return {runs.begin(), runs.end()};
  std::vector<std::pair<double, const Run*>> by_cost;
  for (const double cost : run_costs(runs, domain))
    by_cost.emplace_back(cost, &runs[by_cost.size()]);
  std::ranges::stable_sort(by_cost, std::greater(), [](const auto& entry) { return entry.first; });

  // Each run, the costliest first, goes to the shard with the least work so far.
  using Load = std::pair<double, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (int index = 0; index < shard.count; ++index) loads.emplace(0, index);
  std::vector<Run> share;
  for (const auto& [cost, run] : by_cost) {
    const auto [load, index] = loads.top();
    loads.pop();
    loads.emplace(load + cost, index);
    if (index == shard.index) share.push_back(*run);
  }
  return share;
}

}  // namespace approxgap
