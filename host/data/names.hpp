// What the usual names of columns and arrays mean.
#pragma once

#include <array>
#include <optional>
#include <string>

namespace approxgap::data {

enum Role { kX, kY, kZ, kT, kValue };
constexpr int kCoordinateRoles = 4;
inline constexpr std::array kRoleNames{"x", "y", "z", "t", "value"};

// "# X (m)" is "X", and "/grid/x" is "x".
std::string bare_name(std::string name);

std::optional<Role> usual_role(const std::string& name);

// A column such as "u (1) @ t=0.1", "u(t=0.1)" or "t=0.1".
struct TimeColumn {
  std::string variable;
  double time;
};
std::optional<TimeColumn> as_time_column(const std::string& name);

}  // namespace approxgap::data
