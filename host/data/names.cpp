#include "host/data/names.hpp"

#include <map>
#include <regex>

#include "host/common/text.hpp"
#include "host/data/delimited_text.hpp"

namespace approxgap::data {

std::string bare_name(std::string name) {
  name.erase(std::min(name.find_first_of("(["), name.size()));
  std::erase_if(name,
                [](char c) { return c == '#' || c == '%' || c == ' ' || c == '\'' || c == '"'; });
  return name.substr(name.find_last_of('/') + 1);
}

std::optional<Role> usual_role(const std::string& name) {
  static const std::map<std::string, Role> kRoles{
      {"x", kX},         {"xx", kX},         {"x-coordinate", kX},
      {"y", kY},         {"yy", kY},         {"y-coordinate", kY},
      {"z", kZ},         {"zz", kZ},         {"z-coordinate", kZ},
      {"t", kT},         {"tt", kT},         {"t-coordinate", kT},
      {"time", kT},      {"u", kValue},      {"uu", kValue},
      {"usol", kValue},  {"tensor", kValue}, {"value", kValue},
      {"values", kValue}};
  const auto found = kRoles.find(lower_case(bare_name(name)));
  return found == kRoles.end() ? std::nullopt : std::optional(found->second);
}

std::optional<TimeColumn> as_time_column(const std::string& name) {
  static const std::regex kPattern(R"((^|[^a-z])t(ime)? ?[=_]? ?([-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?))",
                                   std::regex::icase);
  std::smatch match;
  if (name.size() > 200 || !std::regex_search(name, match, kPattern)) return std::nullopt;
  // "t1" is a name, but "t0.1" and "t=1" are times.
  if (match.str().find_first_of("=.,") == std::string::npos) return std::nullopt;
  std::string number = match.str(3);
  if (number.ends_with(',')) number.pop_back();
  const std::optional<double> time = parse_number(number);
  if (!time) return std::nullopt;
  std::string variable = bare_name(match.prefix().str());
  variable.erase(variable.find_last_not_of("@_,") + 1);
  return TimeColumn{variable.empty() ? "u" : variable, *time};
}

}  // namespace approxgap::data
