// A study: one target, and the runs that its sweeps ask for.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/settings/settings.hpp"

namespace approxgap {

class Target;

struct Run {
  std::string id;
  std::shared_ptr<const Settings> settings;  // resolved; shared between seeds
  long long seed = 0;
};

struct Study {
  Settings target;  // "name" and its resolved parameters
  std::vector<Run> runs;
  std::vector<std::string> notes;         // about things that are valid but probably not meant
  std::shared_ptr<Target> function = {};  // the target itself, unless this is a stored plan
};

// The runs of one set of resolved settings. A run's id hashes the target, the settings and its
// seed.
std::vector<Run> make_runs(const Settings& target, Settings settings,
                           const std::vector<long long>& seeds);
std::vector<Run> make_runs(const Settings& target, const std::shared_ptr<const Settings>& settings,
                           const std::vector<long long>& seeds);

}  // namespace approxgap
