#include "host/cluster/auto_shard.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/common/bad_input.hpp"

namespace approxgap {
namespace fs = std::filesystem;
namespace {

// Making a link is atomic on network file systems too, and the link names its maker.
bool claim(const fs::path& link, int id) {
  const fs::path owner = fmt::format("task-{}", id);
  std::error_code error;
  fs::create_symlink(owner, link, error);
  if (error && error != std::errc::file_exists)
    throw std::system_error(error, "cannot write " + link.string());
  return fs::read_symlink(link) == owner;
}

// SLURM_ARRAY_TASK_STEP is no help: the ids 0-4:2,5,8 look just like 0-8:2.
int place_of(const ArrayTask& task, const std::optional<fs::path>& claims) {
  const int span = task.highest_id - task.lowest_id;
  if (task.count - 1 == span) return task.id - task.lowest_id;
  const auto first_choice =
      static_cast<int>(std::lround((task.count - 1.0) * (task.id - task.lowest_id) / span));
  if (!claims) return first_choice;
  for (int tried = 0; tried < task.count; ++tried) {
    const int place = (first_choice + tried) % task.count;
    if (claim(*claims / fmt::format("array-{}-place-{}", task.job, place), task.id)) return place;
  }
  throw BadInput(fmt::format("other tasks have all {} places of array {}; remove {}/array-{}-*",
                             task.count, task.job, claims->string(), task.job));
}

}  // namespace

Shard shard_of(const Launch& launch, const std::optional<fs::path>& claims) {
  if (!launch.array) return {launch.rank, launch.ranks};
  return {place_of(*launch.array, claims) * launch.ranks + launch.rank,
          launch.array->count * launch.ranks};
}

}  // namespace approxgap
