// How far someone's Burgers data are from the exact solution.
#pragma once

#include <optional>

#include "host/burgers/solver.hpp"
#include "host/data/samples.hpp"

namespace approxgap {

// Relative L2 errors, on the same part of the nodes.
struct OtherViscosity {
  double nu;
  double error;
  double error_as_given;
};

struct Audit {
  burgers::Problem problem;
  std::vector<double> errors;  // the data minus the solution, at each node
  std::size_t worst_node = 0;
  double rms_error = 0;
  double rel_l2_error = 0;
  double reference_error = 0;         // how far off our own solution may be
  std::optional<double> start_error;  // relative, at the earliest time if that is 0
  std::optional<OtherViscosity> other_viscosity;

  [[nodiscard]] double max_error() const { return std::abs(errors[worst_node]); }
};

// The samples have the axes x and t.
Audit audit_data(const data::Samples& samples, const burgers::Problem& problem);

// The relative L2 error of the earliest nodes, which tells one problem from another.
double early_error(const data::Samples& samples, const burgers::Problem& problem);

}  // namespace approxgap
