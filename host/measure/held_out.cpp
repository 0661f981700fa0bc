#include "host/measure/held_out.hpp"

#include <numeric>

#include "host/common/bad_input.hpp"
#include "host/numerics/lattice.hpp"
#include "kernels/parallel.hpp"

namespace approxgap {

std::vector<double> node_shares(const data::Samples& samples) {
  const bool is_lattice = samples.is_lattice();
  std::vector<double> shares(samples.size(),
                             is_lattice ? 1 : 1 / static_cast<double>(samples.size()));
  for (int axis = 0; is_lattice && axis < samples.dimensions(); ++axis) {
    const std::vector<double>& xs = samples.axes[axis].coordinates;
    const int last = static_cast<int>(xs.size()) - 1;
    for (std::size_t node = 0; node < shares.size(); ++node) {
      const int k = samples.places[node][axis];
      shares[node] *=
          0.5 * (xs[std::min(k + 1, last)] - xs[std::max(k - 1, 0)]) / (xs.back() - xs.front());
    }
  }
  return shares;
}

HeldOut::HeldOut(const data::Samples& samples, std::span<const double> shares,
                 const std::vector<bool>& trained_on) {
  const auto left = static_cast<double>(std::ranges::count(trained_on, false));
  if (left == 0)
    throw BadInput(
        "a grid takes every node of the file, and leaves none to measure on; raise 'dx'");
  std::vector<std::size_t> nodes;
  for (std::size_t node = 0, seen = 0; node < samples.size(); ++node) {
    if (!trained_on[node] && is_in_even_share(seen++, kMostNodes / left)) nodes.push_back(node);
  }
  for (int axis = 0; axis < samples.dimensions(); ++axis) {
    for (const std::size_t node : nodes) columns_.push_back(samples.point(node)[axis]);
  }
  for (const std::size_t node : nodes) {
    values_.push_back(samples.values[node]);
    weights_.push_back(shares[node]);
  }
  const double scale =
      samples.box().volume() / std::accumulate(weights_.begin(), weights_.end(), 0.0);
  for (double& weight : weights_) weight *= scale;
}

Measurement HeldOut::measure(std::span<const double> predictions) const {
  Measurement result;
  double squares = 0;
  double variance = 0;
  for (std::size_t k = 0; k < size(); ++k) {
    const double residual = predictions[k] - values_[k];
    const double term = weights_[k] * residual * residual;
    squares += term;
    variance += term * term;
    result.max_error = std::max(result.max_error, std::abs(residual));
  }
  if (!std::isfinite(squares)) return kUnmeasurable;
  variance = std::max(0.0, variance - squares * squares / static_cast<double>(size()));
  result.l2_error = std::sqrt(squares);
  result.uncertainty = squares > 0 ? std::sqrt(variance / squares) : 0;
  return result;
}

std::vector<Measurement> HeldOut::measure(Backend& backend,
                                          std::span<const Network> networks) const {
  constexpr std::size_t kValuesAtOnce = 1 << 21;
  const std::size_t together = std::max<std::size_t>(1, kValuesAtOnce / size());
  std::vector<Measurement> results(networks.size());
  std::vector<double> predictions(std::min(together, networks.size()) * size());
  for (std::size_t first = 0; first < networks.size(); first += together) {
    std::vector<PointQuery> queries;
    for (std::size_t k = 0; k < together && first + k < networks.size(); ++k)
      queries.push_back({networks[first + k].parameters, columns_.data(), std::ssize(values_),
                         std::span(predictions).subspan(k * size(), size())});
    backend.evaluate(networks.front().shape, queries);
    parallel_for(queries.size(),
                 [&](std::size_t k) { results[first + k] = measure(queries[k].values); });
  }
  return results;
}

}  // namespace approxgap
