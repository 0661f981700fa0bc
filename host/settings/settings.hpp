// Named values, as a study file gives them and as results store them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace approxgap {

using Value =
    std::variant<bool, long long, double, std::string, std::vector<int>, std::vector<double>>;

// Numbers in their shortest form that reads back exactly; layer widths as "32x8x4"; the ends of
// intervals as "[[-1, 1], [0, 2]]".
std::string to_text(const Value& value);

class Settings {
 public:
  using Map = std::map<std::string, Value, std::less<>>;

  Settings() = default;
  Settings(std::initializer_list<Map::value_type> values) : values_(values) {}

  [[nodiscard]] const Map& values() const { return values_; }
  [[nodiscard]] bool has(std::string_view key) const { return values_.contains(key); }
  void set(const std::string& key, Value value) { values_[key] = std::move(value); }
  void erase(const std::string& key) { values_.erase(key); }

  // These throw if the key is missing or of another type.
  [[nodiscard]] const Value& at(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key) const { return std::get<bool>(at(key)); }
  [[nodiscard]] long long integer(std::string_view key) const {
    return std::get<long long>(at(key));
  }
  [[nodiscard]] double real(std::string_view key) const { return std::get<double>(at(key)); }
  [[nodiscard]] const std::string& text(std::string_view key) const {
    return std::get<std::string>(at(key));
  }

  // "a=1 b=x", in the order of the keys. Run ids hash this, so its form is fixed.
  [[nodiscard]] std::string describe() const;

  friend bool operator==(const Settings&, const Settings&) = default;
  friend bool operator<(const Settings& a, const Settings& b) { return a.values_ < b.values_; }

 private:
  Map values_;
};

}  // namespace approxgap
