// The claims, for programs and for the terminal.
#pragma once

#include "host/paper/chapter.hpp"

namespace approxgap::paper {

std::string claims_as_json(std::span<const Chapter> chapters);
std::string claims_as_text(std::span<const Chapter> chapters);

// "0.512 ± 0.018".
std::string describe(const Reading& reading);

// "18 hold, 9 fail, ...".
std::string tally(std::span<const Chapter> chapters);

}  // namespace approxgap::paper
