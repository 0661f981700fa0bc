// The files of data/studies, which the build embeds so that they go wherever the program does.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace approxgap {

// By name, such as "step" or "paper/quick/cantor".
const std::map<std::string, std::string_view>& shipped_studies();

// Throws BadInput, naming the nearest.
std::string_view shipped_study(const std::string& name);

}  // namespace approxgap
