#include "host/data/roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/common/bad_input.hpp"
#include "host/common/text.hpp"
#include "host/data/delimited_text.hpp"

namespace approxgap::data {
namespace {

constexpr std::size_t kNamesShown = 12;

std::optional<std::array<double, 2>> as_range(const std::string& text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) return std::nullopt;
  const auto from = parse_number(text.substr(0, colon));
  const auto to = parse_number(text.substr(colon + 1));
  if (!from || !to || !std::isfinite(*to - *from)) return std::nullopt;
  return std::array{*from, *to};
}

std::vector<Array> columns_of(const Array& matrix) {
  std::vector<Array> columns;
  for (std::size_t k = 0; k < std::min(matrix.shape[1], kMaxArrays); ++k)
    columns.push_back({"", {matrix.shape[0]}, [=](std::optional<Slice> /*slice*/) {
                         return matrix.read(Slice{1, k});
                       }});
  return columns;
}

Array matrix_of(const std::vector<Array>& columns) {
  const Extents shape{columns[0].shape[0], columns.size()};
  return {"", shape, [=](std::optional<Slice> slice) {
            if (slice) throw BadInput("a table has no samples");
            std::vector<double> values;
            for (const Array& column : columns)
              std::ranges::copy(column.read({}), std::back_inserter(values));
            return from_column_major(values, shape);
          }};
}

class RoleFinder {
 public:
  RoleFinder(std::vector<Array> arrays, const ReadingOptions& options)
      : arrays_(std::move(arrays)), options_(options) {
    if (arrays_.empty()) throw BadInput("there is no array of numbers at the top level");
    if (arrays_.size() > kMaxArrays)
      throw BadInput(fmt::format("the limit is {} arrays", kMaxArrays));
    is_bare_ = std::ranges::all_of(arrays_, &std::string::empty, &Array::name);
    const bool has_range = std::ranges::any_of(
        options.names, [](const std::string& name) { return as_range(name).has_value(); });
    if (is_bare_ && arrays_[0].shape.size() == 2 && !has_range)
      arrays_ = columns_of(Array(arrays_[0]));
    is_taken_.resize(arrays_.size());
  }

  Roles find(bool needs_values) {
    for (int role = 0; role <= kValue; ++role) take_named(static_cast<Role>(role));
    if (is_bare_) {
      take_by_position(needs_values);
    } else {
      for (int role = 0; role < kValue; ++role) take_usual(static_cast<Role>(role));
    }
    if (needs_values && !found_[kValue]) take_values();

    Roles roles{{}, found_[kValue], unused_names()};
    for (int role = 0; role < kValue; ++role) {
      const auto range = as_range(options_.names[role]);
      if (found_[role] || range)
        roles.coordinates.push_back(
            {static_cast<Role>(role), found_[role], range.value_or(std::array{0.0, 0.0})});
    }
    if (roles.coordinates.empty()) refuse("x", R"(, or to a range such as "-1:1")");
    return roles;
  }

 private:
  [[nodiscard]] std::vector<std::string> unused_names() const {
    std::vector<std::string> names;
    for (std::size_t k = 0; k < arrays_.size() && names.size() < kNamesShown; ++k) {
      if (!is_taken_[k])
        names.push_back(fmt::format(
            "'{:.40}' {}", arrays_[k].name.empty() ? std::to_string(k + 1) : arrays_[k].name,
            describe(arrays_[k].shape)));
    }
    return names;
  }

  [[noreturn]] void refuse(const std::string& key, const char* or_else = "") const {
    throw BadInput(
        fmt::format("cannot tell which column or array is {0}; set '{0}' to one of {1}{2}", key,
                    fmt::join(unused_names(), ", "), or_else));
  }

  template <class Test>
  [[nodiscard]] std::vector<std::size_t> free_ones(const Test& test) const {
    std::vector<std::size_t> indices;
    for (std::size_t k = 0; k < arrays_.size(); ++k) {
      if (!is_taken_[k] && test(arrays_[k])) indices.push_back(k);
    }
    return indices;
  }

  void take(Role role, std::size_t index) {
    found_[role] = arrays_[index];
    is_taken_[index] = true;
  }

  void take_named(Role role) {
    const std::string& wanted = options_.names[role];
    if (wanted.empty() || (role != kValue && as_range(wanted))) return;
    for (const auto& matches :
         {free_ones([&](const Array& a) {
            return a.name == wanted || (wanted[0] == '/' && a.name == wanted.substr(1));
          }),
          free_ones([&](const Array& a) { return bare_name(a.name) == wanted; }),
          free_ones([&](const Array& a) {
            return lower_case(bare_name(a.name)) == lower_case(wanted);
          })}) {
      if (matches.size() == 1) return take(role, matches[0]);
    }
    for (std::size_t k = 0; k < arrays_.size(); ++k) {
      if (!is_taken_[k] && wanted == std::to_string(k + 1)) return take(role, k);
    }
    throw BadInput(fmt::format("'{}' is \"{}\", but the file has only {}", kRoleNames[role], wanted,
                               fmt::join(unused_names(), ", ")));
  }

  // Beside t, a column T is a temperature.
  void take_usual(Role role) {
    if (!options_.names[role].empty()) return;
    std::vector<std::size_t> matches =
        free_ones([&](const Array& array) { return usual_role(array.name) == role; });
    if (matches.size() > 1) {
      const char* const capital = role == kT ? "T" : "";
      std::erase_if(matches, [&](std::size_t k) { return bare_name(arrays_[k].name) == capital; });
    }
    // Of x and its mesh X, either will do.
    if (matches.size() == 2 && arrays_[matches[0]].shape != arrays_[matches[1]].shape) {
      const std::size_t larger =
          count_of(arrays_[matches[0]].shape) > count_of(arrays_[matches[1]].shape) ? 0 : 1;
      is_taken_[matches[larger]] = true;
      matches.erase(matches.begin() + larger);
    }
    if (matches.size() > 1) refuse(kRoleNames[role]);
    if (matches.size() == 1) take(role, matches[0]);
  }

  void take_values() {
    const auto usual =
        free_ones([](const Array& array) { return usual_role(array.name) == kValue; });
    const auto others = free_ones([](const Array& array) {
      const bool is_scalar =
          !array.line_of && std::ranges::count(array.shape, 1) == std::ssize(array.shape);
      return !array.name.empty() && !is_scalar;
    });
    if (usual.size() == 1 || others.size() == 1)
      return take(kValue, usual.size() == 1 ? usual[0] : others[0]);
    if (!others.empty()) refuse("value");
    // Of x and y, or of x, y and T, the last is the value.
    for (const Role role : {kT, kZ, kY}) {
      const bool could_be = found_[role] && options_.names[role].empty() &&
                            (role != kT || bare_name(found_[role]->name) == "T");
      if (could_be && (found_[kX] || found_[kT])) return std::swap(found_[role], found_[kValue]);
    }
    throw BadInput("there are coordinates, but no values");
  }

  // Without names: x and u; x, t and u; or x, y, t and u. Beside ranges, what is left is the
  // values.
  void take_by_position(bool needs_values) {
    const auto left = free_ones([](const Array& /*array*/) { return true; });
    if (std::ranges::any_of(std::span(options_.names).first(kCoordinateRoles),
                            [](const std::string& name) { return !name.empty(); })) {
      if (found_[kValue] || left.empty() || !needs_values) return;
      std::vector<Array> columns;
      for (const std::size_t k : left) {
        columns.push_back(arrays_[k]);
        is_taken_[k] = true;
      }
      found_[kValue] = columns.size() == 1 ? columns[0] : matrix_of(columns);
      return;
    }
    const std::size_t count = left.size() - (needs_values && !found_[kValue] ? 1 : 0);
    if (count == 0 || count > 3) {
      throw BadInput(
          R"(nothing names the coordinates. For a table, set 'x', 't' and 'value' to their columns' numbers. )"
          R"(For values on an even grid, set 'x' and 't' to ranges such as "-1:1", and 'axes' to "x,t" or "t,x")");
    }
    take(kX, left[0]);
    if (count == 3) take(kY, left[1]);
    if (count >= 2) take(kT, left[count - 1]);
    if (count < left.size()) take(kValue, left.back());
  }

  std::vector<Array> arrays_;
  const ReadingOptions& options_;
  bool is_bare_ = false;
  std::vector<bool> is_taken_;
  std::array<std::optional<Array>, kCoordinateRoles + 1> found_;
};

}  // namespace

Roles find_roles(std::vector<Array> arrays, const ReadingOptions& options, bool needs_values) {
  return RoleFinder(std::move(arrays), options).find(needs_values);
}

}  // namespace approxgap::data
