#include "host/settings/key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "host/common/text.hpp"

namespace approxgap {
namespace {

bool within(const Bounds& bounds, double number) {
  return (bounds.open_below ? number > bounds.lowest : number >= bounds.lowest) &&
         (bounds.open_above ? number < bounds.highest : number <= bounds.highest);
}

std::string describe(const Bounds& bounds) {
  const Bounds any;
  const bool has_top = bounds.highest < any.highest;
  if (bounds.lowest <= any.lowest && !has_top) return "";
  std::string text = fmt::format(" {} {}", bounds.open_below ? "above" : "from", bounds.lowest);
  if (has_top) text += fmt::format(" to {}{}", bounds.open_above ? "below " : "", bounds.highest);
  return text;
}

std::optional<double> as_number(const Value& value) {
  if (const auto* whole = std::get_if<long long>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

std::optional<Value> convert(const Key& key, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (key.kind == KeyKind::kText) return value;
    const auto choice = std::ranges::find(key.choices, lower_case(*text));
    if (choice != key.choices.end()) return *choice;
    if (key.pattern.regex != nullptr &&
        std::regex_match(lower_case(*text), std::regex(key.pattern.regex)))
      return lower_case(*text);
  } else if (const auto number = as_number(value)) {
    if (!within(key.bounds, *number)) return std::nullopt;
    if (key.kind == KeyKind::kReal) return *number + 0.0;  // -0 becomes 0
    if (key.kind == KeyKind::kInteger && *number == std::round(*number)) {
      return static_cast<long long>(*number);
    }
  } else if (key.kind ==
             (std::holds_alternative<bool>(value) ? KeyKind::kFlag : KeyKind::kWidths)) {
    return value;
  }
  return std::nullopt;
}

std::string nearest_valid(const Key& key, const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (text != nullptr && key.kind == KeyKind::kChoice) {
    return fmt::format("; did you mean \"{}\"?", nearest_choice(*text, key.choices));
  }
  const auto number = as_number(value);
  if (!number || !std::isfinite(*number)) return "";
  double nearest = std::clamp(*number, key.bounds.lowest, key.bounds.highest);
  if (key.kind == KeyKind::kInteger) nearest = std::round(nearest);
  return convert(key, nearest) ? fmt::format("; the nearest valid value is {}", nearest) : "";
}

}  // namespace

std::string Key::expectation() const {
  const std::string words = fmt::format("\"{}\"", fmt::join(choices, "\", \""));
  switch (kind) {
    case KeyKind::kFlag:
      return "true or false";
    case KeyKind::kInteger:
      return "a whole number" + describe(bounds) + (choices.empty() ? "" : ", or " + words);
    case KeyKind::kReal:
      return "a finite number" + describe(bounds);
    case KeyKind::kChoice:
      return "one of " + words +
             (pattern.regex == nullptr ? "" : std::string(", or ") + pattern.description);
    case KeyKind::kText:
      return "text in quotes";
    case KeyKind::kIntervals:
      return "a list of intervals, such as [[-1, 1], [0, 2]]";
    default:
      return "a list of lists of widths, such as [[32, 8, 4]]";
  }
}

Value Key::accept(const Value& value) const {
  if (auto converted = convert(*this, value)) return std::move(*converted);
  const char* quote = std::holds_alternative<std::string>(value) ? "\"" : "";
  throw BadValue(name, fmt::format("must be {}, not {}{}{}{}", expectation(), quote, to_text(value),
                                   quote, nearest_valid(*this, value)));
}

const Key& find_key(std::span<const Key> keys, const std::string& name) {
  std::vector<std::string> names;
  for (const Key& key : keys) {
    if (key.name == name) return key;
    names.push_back(key.name);
  }
  throw BadValue(name, fmt::format("unknown key; did you mean '{}'? The keys here are {}",
                                   nearest_choice(name, names), fmt::join(names, ", ")));
}

Settings with_fallbacks(Settings settings, std::span<const Key> keys) {
  for (const Key& key : keys) {
    if (key.fallback && !settings.has(key.name)) settings.set(key.name, *key.fallback);
  }
  return settings;
}

}  // namespace approxgap
