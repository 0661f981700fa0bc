// What one key of a study file accepts.
#pragma once

#include <optional>
#include <span>

#include "host/common/bad_input.hpp"
#include "host/settings/settings.hpp"

namespace approxgap {

// A mistake in a key's value. The reader of the file adds where the key stands.
struct BadValue : BadInput {
  BadValue(std::string key_name, const std::string& problem)
      : BadInput(problem), key(std::move(key_name)) {}
  std::string key;
};

// Gives a failure of `check` the key that is to blame, unless it names one.
template <class Check>
auto blaming(const std::string& key, const Check& check) {
  try {
    return check();
  } catch (const BadValue&) {
    throw;
  } catch (const BadInput& error) {
    throw BadValue(key, error.what());
  }
}

struct Bounds {
  double lowest = -1e100;
  double highest = 1e100;
  bool open_below = false;
  bool open_above = false;
};

constexpr Bounds kPositive{.lowest = 0, .open_below = true};
constexpr Bounds kNotNegative{.lowest = 0};
constexpr Bounds kBelowOne{.lowest = 0, .highest = 1, .open_above = true};

enum class KeyKind { kFlag, kInteger, kReal, kChoice, kText, kWidths, kIntervals };

// Choices too many to list.
struct Pattern {
  const char* regex = nullptr;
  const char* description = nullptr;
};

struct Key {
  std::string name;
  KeyKind kind;
  std::optional<Value> fallback = {};  // none if the key is optional or follows from others
  Bounds bounds = {};
  std::vector<std::string> choices = {};  // a number may have some too
  Pattern pattern = {};

  // The value in its one stored form: 1 becomes 1.0 for a real, "ReLU" becomes "relu".
  // Throws BadValue, naming what would be valid.
  [[nodiscard]] Value accept(const Value& value) const;

  [[nodiscard]] std::string expectation() const;  // "a whole number from 1 to 32"
};

// Throws BadValue, naming the nearest key.
const Key& find_key(std::span<const Key> keys, const std::string& name);

// Adds the fallback of each key that is missing.
Settings with_fallbacks(Settings settings, std::span<const Key> keys);

}  // namespace approxgap
