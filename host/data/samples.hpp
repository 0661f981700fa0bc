// A function that is known at some nodes only. Its form does not depend on the file that it came
// from.
#pragma once

#include <functional>
#include <string>

#include "host/data/names.hpp"
#include "host/numerics/box.hpp"

namespace approxgap::data {

// An index into each axis's coordinates.
using Place = std::array<int, kCoordinateRoles>;

struct SampleAxis {
  Role role;
  std::vector<double> coordinates;  // distinct, and ascending
};

struct Samples {
  std::vector<SampleAxis> axes;  // in the order x, y, z, t
  std::vector<Place> places;     // ordered by the last axis first
  std::vector<double> values;
  std::string source = {};  // what in the file they were read from

  [[nodiscard]] std::size_t size() const { return values.size(); }
  [[nodiscard]] int dimensions() const { return static_cast<int>(axes.size()); }
  [[nodiscard]] bool is_lattice() const;
  [[nodiscard]] const SampleAxis* find(Role role) const;

  // These are for up to three axes.
  [[nodiscard]] Point point(std::size_t node) const;
  [[nodiscard]] Box box() const;

  // Only the nodes at this index of the axis, which then has one coordinate.
  [[nodiscard]] Samples level(int axis, int index) const;
  void drop_constant_axes();

  [[nodiscard]] std::string digest() const;
  [[nodiscard]] std::string describe() const;  // the shape, ranges and spacing
};

struct Rows {
  std::vector<Role> roles;
  std::vector<std::vector<double>> coordinates;
  std::vector<double> values;
  std::function<std::string(std::size_t)> name_row;  // "line 7"
};

// Throws BadInput, naming the place.
void check_finite(const Rows& rows);

// Throws BadInput for a value that is not finite, for duplicates that disagree and, unless
// `scattered`, for a grid that lacks a few of its nodes.
Samples arrange(const Rows& rows, bool scattered);

}  // namespace approxgap::data
