#include "host/study/study.hpp"

#include "host/common/text.hpp"
#include "host/targets/target.hpp"

namespace approxgap {

std::vector<Run> make_runs(const Settings& target, Settings settings,
                           const std::vector<long long>& seeds) {
  const std::string stem = identity_of(target).describe() + "\n" + settings.describe() + "\nseed=";
  const auto shared = std::make_shared<const Settings>(std::move(settings));
  std::vector<Run> runs;
  runs.reserve(seeds.size());
  for (const long long seed : seeds) {
    runs.push_back({hash_text(stem + std::to_string(seed)), shared, seed});
  }
  return runs;
}

}  // namespace approxgap
