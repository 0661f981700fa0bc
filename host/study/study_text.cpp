#include "host/study/study_text.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>

#include "host/study/sweep_keys.hpp"

namespace approxgap {
namespace {

std::string line_of(const std::string& key, const Value& value) {
  std::ostringstream text;
  if (const auto* words = std::get_if<std::string>(&value)) {
    text << toml::value(*words);
  } else if (const auto* widths = std::get_if<std::vector<int>>(&value)) {
    text << fmt::format("[[{}]]", fmt::join(*widths, ", "));
  } else {
    text << to_text(value);
  }
  return fmt::format("{} = {}\n", key, text.str());
}

}  // namespace

std::string target_table(const Settings& target) {
  std::string text = "[target]\n";
  text += line_of("name", target.at("name"));
  for (const Key& key : find_target_kind(target.text("name")).keys) {
    if (target.has(key.name)) text += line_of(key.name, target.at(key.name));
  }
  return text;
}

std::string sweep_table(Settings settings, const std::vector<long long>& seeds) {
  for (const char* key : {"width", "depth"}) settings.erase(key);
  std::string text = "[[sweep]]\n";
  for (const Key& key : sweep_keys()) {
    if (settings.has(key.name)) text += line_of(key.name, settings.at(key.name));
  }
  return text + fmt::format("seeds = [{}]\n", fmt::join(seeds, ", "));
}

}  // namespace approxgap
