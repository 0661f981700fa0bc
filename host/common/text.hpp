#pragma once

#include <span>
#include <string>
#include <string_view>

namespace approxgap {

std::string lower_case(std::string_view text);

// The choice that takes the fewest edits to reach from `word`. `choices` is not empty.
std::string nearest_choice(std::string_view word, std::span<const std::string> choices);

// 16 hexadecimal digits of XXH3, which is the same on every machine and in every release.
std::string hash_text(std::string_view text);

}  // namespace approxgap
