// Networks of threshold units, as in Section 5 of the paper, on finite sets of points.
#pragma once

#include <cstdint>

#include "host/measure/network.hpp"

namespace approxgap::theory {

using Vector = std::vector<double>;
using Points = std::vector<Vector>;
using Units = std::vector<Vector>;  // for each, its weights and then its bias

// Draws that follow from a seed alone.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : seed_(seed) {}

  // Each of `length` numbers in (-1, 1).
  std::vector<Vector> vectors(int count, int length);

  // Each unit's boundary passes through the middle of two of the points.
  Units units_through(const Points& points, int count);

 private:
  std::uint64_t seed_;
  std::uint64_t next_ = 0;
};

double threshold(double sum);

Points through_layer(const Units& units, const Points& points,
                     double (*activation)(double) = threshold);

// For each point, the number of its value among the distinct ones, in order of appearance.
std::vector<int> classes_of(const Points& points);

// A set is isolable by a map if its images are as many as its points.
int count_distinct(const Points& points);

// How many more classes there are of pairs (point, image) than of points. For a map, none.
int count_splits(const Points& points, const Points& images);

// The cells of hyperplanes in general position: counted at every corner, and by formula.
int count_cells(const Units& hyperplanes);
int most_cells(int hyperplanes, int dimensions);

// For each distinct pattern of zeros and ones, a unit that fires on it alone.
Units one_hot_layer(const Points& patterns);

// Root mean square residuals: of the best output layer on the features, and of the mean of each
// class.
double best_linear_residual(const Points& features, const Vector& values);
double class_mean_residual(const Points& features, const Vector& values);

// One ReLU in the first layer, on its active side, and one for each point in the second.
Network relu_interpolant(const Points& points, const Vector& labels);

}  // namespace approxgap::theory
