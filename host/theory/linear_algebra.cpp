#include "host/theory/linear_algebra.hpp"

#include <Eigen/SVD>

namespace approxgap::theory {
namespace {

Eigen::MatrixXd as_eigen(const Matrix& matrix) {
  return Eigen::Map<const Eigen::MatrixXd>(matrix.values.data(), matrix.columns,
                                           std::ssize(matrix.values) / matrix.columns)
      .transpose();
}

Eigen::VectorXd as_eigen(std::span<const double> vector) {
  return Eigen::Map<const Eigen::VectorXd>(vector.data(), std::ssize(vector));
}

std::vector<double> as_vector(const Eigen::VectorXd& vector) {
  return {vector.begin(), vector.end()};
}

}  // namespace

std::vector<double> solve_least_squares(const Matrix& matrix, std::span<const double> right) {
  return as_vector(
      as_eigen(matrix).jacobiSvd(Eigen::ComputeThinU | Eigen::ComputeThinV).solve(as_eigen(right)));
}

std::vector<double> times(const Matrix& matrix, std::span<const double> vector) {
  return as_vector(as_eigen(matrix) * as_eigen(vector));
}

double length_of(std::span<const double> vector) { return as_eigen(vector).norm(); }

double distance(std::span<const double> from, std::span<const double> to) {
  return (as_eigen(to) - as_eigen(from)).norm();
}

std::vector<double> singular_values(const Matrix& matrix) {
  return as_vector(as_eigen(matrix).jacobiSvd().singularValues());
}

}  // namespace approxgap::theory
