// The plan and the parts of a results folder, as docs/results.md describes them.
#pragma once

#include <span>

#include "host/measure/network.hpp"
#include "host/settings/settings_pool.hpp"
#include "host/store/results.hpp"

namespace approxgap {

// The study last run in the folder, which says what is missing.
void write_plan(const std::filesystem::path& path, const Study& study);
Study read_plan(const std::filesystem::path& path, SettingsPool& pool);

void write_part(const std::filesystem::path& path, const Origin& origin, const Settings& target,
                std::span<const FinishedRun> runs);

// An open part can take 150 MB, so memory must not grow with the cores.
constexpr int kMostOpenParts = 4;

struct PartContents {
  Settings target;
  std::vector<RunResult> results;
};
PartContents read_part(const std::filesystem::path& path, SettingsPool& pool);

struct Curves {
  Series losses;
  Series norms;
};
using CurvesByRun = std::map<const RunResult*, Curves>;

// Fills in the curves of the runs that are keys, opening each part once.
void read_curves(CurvesByRun& curves);

Network stored_network(const RunResult& result, int inputs);

}  // namespace approxgap
