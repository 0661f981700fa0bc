#include "host/study/shipped_studies.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <span>
#include <vector>

#include "host/common/bad_input.hpp"
#include "host/common/text.hpp"
#include "kernels/embedded_file.hpp"

namespace approxgap {

std::span<const EmbeddedFile> study_files();

const std::map<std::string, std::string_view>& shipped_studies() {
  static const auto kStudies = [] {
    std::map<std::string, std::string_view> studies;
    for (const auto& [name, text] : study_files())
      studies[std::filesystem::path(name).lexically_relative("data/studies").replace_extension()] =
          text;
    return studies;
  }();
  return kStudies;
}

std::string_view shipped_study(const std::string& name) {
  if (shipped_studies().contains(name)) return shipped_studies().at(name);
  std::vector<std::string> names;
  for (const auto& entry : shipped_studies()) names.push_back(entry.first);
  throw BadInput(fmt::format(
      "{} is no file and no shipped study; the nearest is {}, and 'approxgap studies' lists them",
      name, nearest_choice(name, names)));
}

}  // namespace approxgap
