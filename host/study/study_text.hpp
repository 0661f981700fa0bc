// Writes settings as the tables of a study file.
#pragma once

#include "host/settings/settings.hpp"

namespace approxgap {

std::string target_table(const Settings& target);

// `settings` are resolved.
std::string sweep_table(Settings settings, const std::vector<long long>& seeds);

}  // namespace approxgap
