#include "host/targets/target.hpp"

#include "host/targets/kinds.hpp"

namespace approxgap {
namespace {

const std::vector<TargetKind>& kinds() {
  static const std::vector<TargetKind> kKinds = built_in_targets();
  return kKinds;
}

}  // namespace

std::vector<double> values_on(const Target& target, const TensorGrid& grid) {
  std::vector<double> values(grid.size());
  target.sample(grid, values);
  return values;
}

double value_at(const Target& target, const Point& point) {
  return values_on(target, TensorGrid::at(point, target.domain().box.dimensions))[0];
}

Key target_name_key() {
  Key key{"name", KeyKind::kChoice};
  for (const TargetKind& kind : kinds()) key.choices.push_back(kind.name);
  return key;
}

const TargetKind& find_target_kind(const std::string& name) {
  const Value accepted = target_name_key().accept(name);
  return *std::ranges::find(kinds(), std::get<std::string>(accepted), &TargetKind::name);
}

std::string describe_target(Settings settings) {
  const std::string name = settings.text("name");
  settings.erase("name");
  return name + " (" + settings.describe() + ")";
}

std::unique_ptr<Target> make_target(const Settings& settings) {
  const TargetKind& kind = find_target_kind(settings.text("name"));
  return kind.make(with_fallbacks(settings, kind.keys));
}

}  // namespace approxgap
