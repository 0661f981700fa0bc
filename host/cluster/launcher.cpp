#include "host/cluster/launcher.hpp"

#include <fmt/format.h>

#include <charconv>
#include <limits>

#include "host/common/bad_input.hpp"
#include "host/study/shard.hpp"

namespace approxgap {
namespace {

struct RankVariables {
  const char* rank;
  const char* ranks;
  const char* local_rank;
};

// mpirun comes first: inside a Slurm job, its ranks inherit Slurm's variables from its daemons.
constexpr RankVariables kLaunchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"},
    {"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID"}};

class Variables {
 public:
  explicit Variables(const Environment& environment) : environment_(environment) {}

  [[nodiscard]] bool has(const char* name) const { return environment_(name) != nullptr; }

  [[nodiscard]] int number(const char* name, int lowest = 0,
                           int highest = std::numeric_limits<int>::max()) const {
    const std::string_view text = has(name) ? environment_(name) : "";
    int value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error == std::errc() && end == text.end() && value >= lowest && value <= highest)
      return value;
    throw BadInput(fmt::format("the variable {} must be a whole number from {} to {}, not \"{}\"",
                               name, lowest, highest, text));
  }

 private:
  const Environment& environment_;
};

ArrayTask read_array_task(const Variables& variables) {
  const int lowest = variables.number("SLURM_ARRAY_TASK_MIN");
  const int highest = variables.number("SLURM_ARRAY_TASK_MAX", lowest);
  const auto most = static_cast<int>(std::min<long long>(1LL + highest - lowest, kMaxShards));
  return {.job = variables.has("SLURM_ARRAY_JOB_ID") ? variables.number("SLURM_ARRAY_JOB_ID") : 0,
          .id = variables.number("SLURM_ARRAY_TASK_ID", lowest, highest),
          .lowest_id = lowest,
          .highest_id = highest,
          .count = variables.number("SLURM_ARRAY_TASK_COUNT", 1, most)};
}

// A batch script has the job's number of tasks and a rank of 0, but runs once.
bool is_batch_script(const Variables& variables, const RankVariables& launcher) {
  return launcher.ranks == std::string_view("SLURM_NTASKS") && variables.has("SLURM_JOB_ID") &&
         !variables.has("SLURM_STEP_ID") && variables.number(launcher.rank) == 0;
}

}  // namespace

Launch read_launch(const Environment& environment) {
  const Variables variables(environment);
  Launch launch;
  if (variables.has("SLURM_ARRAY_TASK_ID")) launch.array = read_array_task(variables);
  for (const RankVariables& launcher : kLaunchers) {
    if (!variables.has(launcher.rank) || !variables.has(launcher.ranks) ||
        is_batch_script(variables, launcher))
      continue;
    launch.ranks =
        variables.number(launcher.ranks, 1, kMaxShards / (launch.array ? launch.array->count : 1));
    launch.rank = variables.number(launcher.rank, 0, launch.ranks - 1);
    break;
  }
  return launch;
}

int read_local_rank(const Environment& environment) {
  const Variables variables(environment);
  for (const RankVariables& launcher : kLaunchers) {
    if (variables.has(launcher.local_rank)) return variables.number(launcher.local_rank);
  }
  return 0;
}

}  // namespace approxgap
