// Short names that tell a study's configurations apart.
#pragma once

#include <span>

#include "host/settings/settings.hpp"

namespace approxgap {

// The keys on which all that have them agree.
Settings common_settings(std::span<const Settings* const> configurations);

// The shape, and each other key that is not common.
std::string label_of(const Settings& settings, const Settings& common);

}  // namespace approxgap
