#pragma once

#include <filesystem>

#include "host/cluster/launcher.hpp"
#include "host/study/shard.hpp"

namespace approxgap {

// A shard for each rank of each task. Slurm does not tell a task the other ids of an array with
// gaps, so such tasks settle their places in the folder `claims`, where a requeued one finds its
// own again. With no folder, the place is the one that it would ask for first.
Shard shard_of(const Launch& launch, const std::optional<std::filesystem::path>& claims);

}  // namespace approxgap
