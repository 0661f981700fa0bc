// Reads a study from TOML. Every mistake is a BadInput that names the file, the line and the key.
#pragma once

#include <filesystem>
#include <string_view>

#include "host/study/study.hpp"

namespace approxgap {

constexpr std::size_t kMaxStudyBytes = 16 << 20;

// A file, or else a shipped study.
Study read_study(const std::filesystem::path& path);
Study parse_study(std::string_view text, const std::string& file_name);

// Adds runs to a study that has its target and function.
Study parse_sweeps(std::string_view text, Study study);

}  // namespace approxgap
