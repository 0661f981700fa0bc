// This process's place among those that Slurm or an MPI launcher started.
#pragma once

#include <cstdlib>
#include <functional>
#include <optional>

namespace approxgap {

struct ArrayTask {
  int job;
  int id;
  int lowest_id;
  int highest_id;
  int count;
};

struct Launch {
  std::optional<ArrayTask> array;
  int rank = 0;  // within one task of the array
  int ranks = 1;
};

// Gives null for a variable that is not set.
using Environment = std::function<const char*(const char*)>;

// Throws BadInput if the variables contradict each other.
Launch read_launch(const Environment& environment = std::getenv);

// Its rank among the processes on its own node.
int read_local_rank(const Environment& environment = std::getenv);

}  // namespace approxgap
