#include "host/baselines/least_squares.hpp"

#include <numeric>
#include <tuple>

namespace approxgap {
namespace {

constexpr int kMostIterations = 100;
constexpr double kRidge = 1e-13;

// The Cholesky factor of one axis's normal equations. Row i holds the entries (i, i + k).
class BandFactor {
 public:
  BandFactor(const BasisTable& table, std::span<const double> weights)
      : size_(table.terms), band_(table.support), rows_(static_cast<std::size_t>(size_) * band_) {
    for (std::size_t place = 0; place < weights.size(); ++place) {
      add_square(table.first[place], {table.at(place), static_cast<std::size_t>(band_)},
                 weights[place]);
    }
    for (int i = 0; i < size_; ++i) row(i)[0] *= 1 + kRidge;
    for (int i = 0; i < size_; ++i) {
      // A term that the nodes do not determine stays zero.
      const double inverse = row(i)[0] > 0 ? 1 / std::sqrt(row(i)[0]) : 0;
      for (double& entry : row(i)) entry *= inverse;
      row(i)[0] = inverse;
      add_square(i + 1, row(i).subspan(1), -1);
    }
  }

  // On each line of the coefficients whose entries lie `stride` apart.
  void solve(std::vector<double>& coefficients, std::size_t stride) {
    for (std::size_t line = 0; line < coefficients.size() / size_; ++line) {
      double* x = &coefficients[line % stride + line / stride * stride * size_];
      for (int i = 0; i < size_; ++i) {
        const std::span<const double> own = row(i);
        const double value = x[i * stride] *= own[0];
        for (std::size_t k = 1; k < own.size(); ++k) x[(i + k) * stride] -= own[k] * value;
      }
      for (int i = size_ - 1; i >= 0; --i) {
        const std::span<const double> own = row(i);
        double value = x[i * stride];
        for (std::size_t k = 1; k < own.size(); ++k) value -= own[k] * x[(i + k) * stride];
        x[i * stride] = value * own[0];
      }
    }
  }

 private:
  std::span<double> row(int i) {
    return std::span(rows_).subspan(static_cast<std::size_t>(i) * band_,
                                    std::min(band_, size_ - i));
  }

  void add_square(int first, std::span<const double> vector, double weight) {
    for (std::size_t i = 0; i < vector.size(); ++i) {
      double* sums = &rows_[(first + i) * band_];
      const double factor = weight * vector[i];
      for (std::size_t k = i; k < vector.size(); ++k) sums[k - i] += factor * vector[k];
    }
  }

  int size_;
  int band_;
  std::vector<double> rows_;
};

double dot(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

std::vector<double> weighted(const ArrangedNodes& nodes, std::vector<double> values) {
  std::ranges::transform(values, nodes.weights, values.begin(), std::multiplies());
  return values;
}

double space_around(const AxisNodes& axis, std::size_t place) {
  const std::vector<double>& xs = axis.places;
  const double from = place == 0 ? axis.lower : (xs[place - 1] + xs[place]) / 2;
  return (place + 1 == xs.size() ? axis.upper : (xs[place] + xs[place + 1]) / 2) - from;
}

}  // namespace

ArrangedNodes::ArrangedNodes(const Dataset& data, int count, const Box& box) {
  std::vector<std::pair<NodePlaces, double>> nodes(count);
  double combinations = 1;
  for (int axis = 0; axis < data.inputs(); ++axis) {
    const std::vector<double>& xs =
        axes.emplace_back(data.column(axis).first(count), box.lower[axis], box.upper[axis]).places;
    combinations *= static_cast<double>(xs.size());
    for (int k = 0; k < count; ++k) {
      nodes[k].first[axis] =
          static_cast<int>(std::ranges::lower_bound(xs, data.column(axis)[k]) - xs.begin());
      nodes[k].second = data.values()[k];
    }
  }
  is_lattice = combinations <= count;
  std::ranges::sort(nodes, {}, [](const auto& node) {
    return std::tie(node.first[2], node.first[1], node.first[0]);
  });
  for (const auto& [place, value] : nodes) {
    places.push_back(place);
    values.push_back(value);
    double& weight = weights.emplace_back(1);
    for (int axis = 0; is_lattice && axis < data.inputs(); ++axis)
      weight *= space_around(axes[axis], place[axis]);
  }
}

LinearFit least_squares(const ArrangedNodes& nodes, std::span<const AxisBasis> bases,
                        double least_gain) {
  TensorBasis basis{.tables = {}, .nodes = nodes.places};
  std::vector<BandFactor> factors;
  for (std::size_t axis = 0; axis < bases.size(); ++axis) {
    basis.tables[axis] = bases[axis].tabulate(nodes.axes[axis].places);
    std::vector<double> weights(nodes.axes[axis].places.size());
    for (std::size_t k = 0; k < nodes.places.size(); ++k)
      weights[nodes.places[k][axis]] += nodes.weights[k];
    factors.emplace_back(basis.tables[axis], weights);
  }

  LinearFit fit{std::vector<double>(basis.terms())};
  std::vector<double> residuals = nodes.values;
  std::vector<double> direction(basis.terms());
  double previous = 1;
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    const std::vector<double> gradient = basis.moments_of(weighted(nodes, residuals));
    std::vector<double> solved = gradient;
    for (std::size_t axis = 0, stride = 1; axis < factors.size();
         stride *= basis.tables[axis++].terms)
      factors[axis].solve(solved, stride);
    const double descent = dot(gradient, solved);
    if (!(descent > 0)) break;
    for (std::size_t k = 0; k < solved.size(); ++k)
      direction[k] = solved[k] + descent / previous * direction[k];
    previous = descent;

    const std::vector<double> change = basis.values_of(direction);
    const double length = descent / dot(weighted(nodes, change), change);
    for (std::size_t k = 0; k < direction.size(); ++k) fit.coefficients[k] += length * direction[k];
    for (std::size_t k = 0; k < change.size(); ++k) residuals[k] -= length * change[k];
    fit.squares = dot(weighted(nodes, residuals), residuals);
    // On a lattice the second iteration only takes out the rounding of the first.
    if (nodes.is_lattice ? iteration == 1 : !(length * descent > least_gain * fit.squares)) break;
  }
  return fit;
}

}  // namespace approxgap
