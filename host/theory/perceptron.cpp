#include "host/theory/perceptron.hpp"

#include <boost/math/special_functions/binomial.hpp>
#include <map>
#include <numbers>
#include <numeric>

#include "host/theory/linear_algebra.hpp"
#include "kernels/math/random.hpp"

namespace approxgap::theory {
namespace {

double weighted_sum(const Vector& unit, const Vector& point) {
  return std::inner_product(point.begin(), point.end(), unit.begin(), unit.back());
}

double rms_gap(const Vector& found, const Vector& wanted) {
  return distance(found, wanted) / std::sqrt(static_cast<double>(found.size()));
}

// A point in each cell around the corner where the chosen hyperplanes meet.
void add_points_around(const Units& hyperplanes, const std::vector<bool>& chosen, Points& points) {
  constexpr double kStep = 1e-9;
  const auto dimensions = static_cast<int>(hyperplanes.front().size()) - 1;
  for (int sides = 0; sides < 1 << dimensions; ++sides) {
    Matrix normals{dimensions};
    Vector levels;
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      if (!chosen[k]) continue;
      normals.add_row({hyperplanes[k].begin(), hyperplanes[k].end() - 1});
      levels.push_back(((sides >> levels.size() & 1) != 0 ? kStep : -kStep) -
                       hyperplanes[k].back());
    }
    points.push_back(solve_least_squares(normals, levels));
  }
}

}  // namespace

std::vector<Vector> Draws::vectors(int count, int length) {
  std::vector<Vector> drawn(count, Vector(length));
  for (Vector& vector : drawn) {
    for (double& value : vector)
      value = 2 * random_uniform(seed_, RandomPurpose::kWeights, next_++) - 1;
  }
  return drawn;
}

Units Draws::units_through(const Points& points, int count) {
  Units units = vectors(count, static_cast<int>(points.front().size()) + 1);
  for (Vector& unit : units) {
    const auto sum_at_any = [&] {
      const auto size = static_cast<int>(points.size());
      return weighted_sum(unit, points[random_below(size, seed_, RandomPurpose::kNodes, next_++)]);
    };
    const double first = sum_at_any();
    unit.back() -= 0.5 * (first + sum_at_any());
  }
  return units;
}

double threshold(double sum) { return sum >= 0 ? 1 : 0; }

Points through_layer(const Units& units, const Points& points, double (*activation)(double)) {
  Points images;
  for (const Vector& point : points) {
    Vector& image = images.emplace_back();
    for (const Vector& unit : units) image.push_back(activation(weighted_sum(unit, point)));
  }
  return images;
}

std::vector<int> classes_of(const Points& points) {
  std::map<Vector, int> numbers;
  std::vector<int> classes;
  for (const Vector& point : points)
    classes.push_back(numbers.try_emplace(point, static_cast<int>(numbers.size())).first->second);
  return classes;
}

int count_distinct(const Points& points) { return std::ranges::max(classes_of(points)) + 1; }

int count_splits(const Points& points, const Points& images) {
  Points pairs = points;
  for (std::size_t k = 0; k < pairs.size(); ++k)
    pairs[k].insert(pairs[k].end(), images[k].begin(), images[k].end());
  return count_distinct(pairs) - count_distinct(points);
}

int count_cells(const Units& hyperplanes) {
  std::vector<bool> chosen(hyperplanes.size());
  std::fill_n(chosen.begin(), hyperplanes.front().size() - 1, true);
  Points points;
  do {
    add_points_around(hyperplanes, chosen, points);
  } while (std::prev_permutation(chosen.begin(), chosen.end()));
  return count_distinct(through_layer(hyperplanes, points));
}

int most_cells(int hyperplanes, int dimensions) {
  double cells = 0;
  for (int k = 0; k <= std::min(dimensions, hyperplanes); ++k)
    cells += boost::math::binomial_coefficient<double>(hyperplanes, k);
  return static_cast<int>(cells);
}

Units one_hot_layer(const Points& patterns) {
  const std::vector<int> classes = classes_of(patterns);
  Units units;
  for (std::size_t k = 0; k < patterns.size(); ++k) {
    if (classes[k] < std::ssize(units)) continue;
    Vector& unit = units.emplace_back();
    for (const double bit : patterns[k]) unit.push_back(2 * bit - 1);
    unit.push_back(0.5 - std::accumulate(patterns[k].begin(), patterns[k].end(), 0.0));
  }
  return units;
}

double best_linear_residual(const Points& features, const Vector& values) {
  Matrix matrix{static_cast<int>(features.front().size()) + 1};
  for (const Vector& row : features) {
    matrix.add_row(row);
    matrix.values.push_back(1);
  }
  return rms_gap(times(matrix, solve_least_squares(matrix, values)), values);
}

double class_mean_residual(const Points& features, const Vector& values) {
  const std::vector<int> classes = classes_of(features);
  Vector sums(values.size());
  Vector counts(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    sums[classes[k]] += values[k];
    ++counts[classes[k]];
  }
  Vector means;
  for (const int number : classes) means.push_back(sums[number] / counts[number]);
  return rms_gap(means, values);
}

Network relu_interpolant(const Points& points, const Vector& labels) {
  // A generic direction, and a bias that keeps all of [-1, 1]^d on the active side.
  Vector first;
  for (std::size_t axis = 0; axis < points.front().size(); ++axis)
    first.push_back(std::pow(std::numbers::phi, -static_cast<double>(axis)));
  first.push_back(4);
  std::map<double, double> by_place;
  for (std::size_t k = 0; k < points.size(); ++k)
    by_place[weighted_sum(first, points[k])] = labels[k];

  // Each unit bends the line at the point before its own.
  Network network{{static_cast<int>(points.front().size()),
                   {1, static_cast<int>(by_place.size())},
                   Activation::kRelu},
                  first};
  Vector bends;
  double last_place = 0;
  double last_label = 0;
  double last_slope = 0;
  for (const auto& [place, label] : by_place) {
    const double slope = (label - last_label) / (place - last_place);
    network.parameters.insert(network.parameters.end(), {1, -last_place});
    bends.push_back(slope - last_slope);
    std::tie(last_place, last_label, last_slope) = std::tuple(place, label, slope);
  }
  network.parameters.insert(network.parameters.end(), bends.begin(), bends.end());
  network.parameters.push_back(0);
  return network;
}

}  // namespace approxgap::theory
