// Reads a study from TOML. Every mistake is a BadInput that names the file, the line and the key.
#pragma once

#include <filesystem>
#include <string_view>

#include "host/study/study.hpp"

namespace approxgap {

constexpr std::size_t kMaxStudyBytes = 16 << 20;

Study read_study(const std::filesystem::path& path);
Study parse_study(std::string_view text, const std::string& file_name);

}  // namespace approxgap
