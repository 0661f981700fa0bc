#include "host/settings/settings.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace approxgap {

std::string to_text(const Value& value) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::vector<int>>) {
          return fmt::format("{}", fmt::join(held, "x"));
        } else if constexpr (std::is_same_v<T, std::vector<double>>) {
          std::vector<std::string> intervals;
          for (std::size_t k = 1; k < held.size(); k += 2)
            intervals.push_back(fmt::format("[{}, {}]", held[k - 1], held[k]));
          return fmt::format("[{}]", fmt::join(intervals, ", "));
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

const Value& Settings::at(std::string_view key) const {
  const auto found = values_.find(key);
  if (found == values_.end()) throw std::out_of_range(fmt::format("no setting '{}'", key));
  return found->second;
}

std::string Settings::describe() const {
  std::string description;
  for (const auto& [key, value] : values_) {
    description += fmt::format("{}{}={}", description.empty() ? "" : " ", key, to_text(value));
  }
  return description;
}

}  // namespace approxgap
