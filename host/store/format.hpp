// The plan and the parts of a results folder, as docs/results.md describes them.
#pragma once

#include <span>

#include "host/measure/network.hpp"
#include "host/store/results.hpp"
#include "host/store/zip_file.hpp"

namespace approxgap {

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
  Series losses(const RunResult& result);
  Series norms(const RunResult& result);
  Network network(const RunResult& result, int inputs);

 private:
  const ZipReader& part_of(const RunResult& result);

  std::map<std::filesystem::path, ZipReader> open_parts_;
};

}  // namespace approxgap
