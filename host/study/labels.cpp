#include "host/study/labels.hpp"

#include <set>

#include "host/study/sweep_keys.hpp"

namespace approxgap {

Settings common_settings(std::span<const Settings* const> configurations) {
  Settings common;
  std::set<std::string> differing;
  for (const Settings* settings : configurations) {
    for (const auto& [key, value] : settings->values()) {
      if (!common.has(key)) common.set(key, value);
      if (common.at(key) != value) differing.insert(key);
    }
  }
  for (const std::string& key : differing) common.erase(key);
  return common;
}

std::string label_of(const Settings& settings, const Settings& common) {
  const auto& layers = std::get<std::vector<int>>(settings.at("layers"));
  std::string label =
      std::ranges::count(layers, layers.front()) == std::ssize(layers)
          ? "width=" + to_text(settings.at("width")) + " depth=" + to_text(settings.at("depth"))
          : "layers=" + to_text(settings.at("layers"));
  const std::set<std::string> in_the_shape{"width", "depth", "layers"};
  for (const Key& key : sweep_keys()) {
    if (!settings.has(key.name) || in_the_shape.contains(key.name)) continue;
    if (common.has(key.name) && common.at(key.name) == settings.at(key.name)) continue;
    label += " " + key.name + "=" + to_text(settings.at(key.name));
  }
  return label;
}

}  // namespace approxgap
