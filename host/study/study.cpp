#include "host/study/study.hpp"

#include "host/common/text.hpp"
#include "host/targets/target.hpp"

namespace approxgap {

std::vector<Run> make_runs(const Settings& target, Settings settings,
                           const std::vector<long long>& seeds) {
  return make_runs(target, std::make_shared<const Settings>(std::move(settings)), seeds);
}

std::vector<Run> make_runs(const Settings& target, const std::shared_ptr<const Settings>& settings,
                           const std::vector<long long>& seeds) {
  const std::string stem = identity_of(target).describe() + "\n" + settings->describe() + "\nseed=";
  std::vector<Run> runs;
  runs.reserve(seeds.size());
  for (const long long seed : seeds) {
    runs.push_back({hash_text(stem + std::to_string(seed)), settings, seed});
  }
  return runs;
}

}  // namespace approxgap
