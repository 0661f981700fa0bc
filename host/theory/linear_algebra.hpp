// Small dense problems, by the singular value decomposition.
#pragma once

#include <span>
#include <vector>

namespace approxgap::theory {

struct Matrix {
  int columns;
  std::vector<double> values = {};  // row after row

  void add_row(const std::vector<double>& row) {
    values.insert(values.end(), row.begin(), row.end());
  }
};

// The smallest of the solutions, if there are several.
std::vector<double> solve_least_squares(const Matrix& matrix, std::span<const double> right);

std::vector<double> times(const Matrix& matrix, std::span<const double> vector);

double length_of(std::span<const double> vector);
double distance(std::span<const double> from, std::span<const double> to);

// Largest first.
std::vector<double> singular_values(const Matrix& matrix);

}  // namespace approxgap::theory
