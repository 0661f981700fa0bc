// A function for networks to approximate.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "host/numerics/box.hpp"
#include "host/settings/key.hpp"

namespace approxgap {

struct Domain {
  Box box;
  bool has_time = false;  // as its last axis

  [[nodiscard]] bool is_time(int axis) const { return has_time && axis == box.dimensions - 1; }
  [[nodiscard]] const char* axis_name(int axis) const {
    return is_time(axis) ? "t" : std::array{"x", "y", "z"}[axis];
  }
};

// Construction only checks the settings, and throws BadValue; costly work waits for `prepare`.
class Target {
 public:
  virtual ~Target() = default;

  [[nodiscard]] virtual Domain domain() const = 0;

  // Keys that have no effect, given the others.
  [[nodiscard]] virtual std::vector<std::string> unused_keys() const { return {}; }

  // A caution about sampling the target at this spacing, if there is one.
  [[nodiscard]] virtual std::string advice(double /*dx*/) const { return ""; }

  // Must come before any of the methods below, which threads may then share.
  virtual void prepare() {}

  virtual void sample(const TensorGrid& grid, std::span<double> values) const = 0;

  // Boxes that tile the domain, with no jump inside and no feature that seven nodes miss.
  [[nodiscard]] virtual std::vector<Box> pieces() const = 0;

  // How far `sample` may be from the exact function.
  [[nodiscard]] virtual double error_bound() const { return 0; }
};

// Of a prepared target.
std::vector<double> values_on(const Target& target, const TensorGrid& grid);
double value_at(const Target& target, const Point& point);

struct TargetKind {
  std::string name;
  std::vector<Key> keys;
  std::unique_ptr<Target> (*make)(const Settings& settings);  // with the fallbacks filled in
};

template <class Kind>
std::unique_ptr<Target> construct_target(const Settings& settings) {
  return std::make_unique<Kind>(settings);
}

// The key "name", whose choices are the kinds.
Key target_name_key();

// Throws BadValue for an unknown name.
const TargetKind& find_target_kind(const std::string& name);

// "step (jump=0.3)".
std::string describe_target(Settings settings);

// `settings` holds "name" and any of that kind's keys.
std::unique_ptr<Target> make_target(const Settings& settings);

}  // namespace approxgap
