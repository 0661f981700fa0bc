#include "host/measure/meter.hpp"

#include "host/common/parallel.hpp"
#include "kernels/cpu/cpu_backend.hpp"

namespace approxgap {
namespace {

// The estimated relative error at which refinement stops, for 1, 2 and 3 dimensions.
constexpr std::array<double, kMaxInputs> kNetworkTolerance{2e-7, 5e-3, 1e-2};
constexpr std::array<double, kMaxInputs> kTargetTolerance{1e-10, 1e-6, 1e-3};

constexpr std::size_t kNetworksPerBatch = 64;

// The rounding of the output layer's sum.
double evaluation_noise(const Network& network) {
  double magnitude = 0;
  for (const double value : std::span(network.parameters).last(network.shape.hidden.back() + 1)) {
    magnitude += std::abs(value);
  }
  return 2 * std::numeric_limits<double>::epsilon() * magnitude;
}

}  // namespace

Meter::Meter(const Target& target)
    : target_(target), domain_(target.domain().box), pieces_(target.pieces()) {
  const Measurement against_zero = measure_constant(0);
  norm_ = against_zero.l2_error;
  mean_ = -against_zero.mean_residual;
  deviation_ = measure_constant(mean_).l2_error / std::sqrt(domain_.volume());
}

// Always on the CPU, so that every device trains on the same scaled values.
Measurement Meter::measure_constant(double value) const {
  Network constant{{.inputs = domain_.dimensions, .hidden = {1}}, {}};
  constant.parameters.resize(constant.shape.parameter_count());
  constant.parameters.back() = value;
  return measure_together(*make_cpu_backend(), {&constant, 1},
                          kTargetTolerance[domain_.dimensions - 1])[0];
}

Scaling Meter::normalisation() const {
  Scaling scaling;
  for (int axis = 0; axis < domain_.dimensions; ++axis) {
    scaling.input_centre[axis] = domain_.middle(axis);
    scaling.input_scale[axis] = domain_.width(axis) / 2;
  }
  scaling.value_centre = mean_;
  scaling.value_scale = deviation_ > 0 ? deviation_ : 1;
  return scaling;
}

std::vector<Measurement> Meter::measure(Backend& backend, std::span<const Network> networks) const {
  std::vector<Measurement> results(networks.size());
  parallel_for(ceil_div(networks.size(), kNetworksPerBatch), [&](std::size_t batch) {
    const std::size_t first = batch * kNetworksPerBatch;
    const auto some = networks.subspan(first, std::min(kNetworksPerBatch, networks.size() - first));
    std::ranges::copy(measure_together(backend, some, kNetworkTolerance[domain_.dimensions - 1]),
                      &results[first]);
  });
  return results;
}

std::vector<Measurement> Meter::measure_together(Backend& backend,
                                                 std::span<const Network> networks,
                                                 double tolerance) const {
  std::vector<Refinement> refinements;
  std::vector<std::size_t> active;
  for (const Network& network : networks) {
    if (network.is_finite()) active.push_back(refinements.size());
    refinements.emplace_back(
        target_, pieces_, Accuracy{tolerance, evaluation_noise(network) + target_.error_bound()});
  }

  std::vector<std::vector<Trace<double>>> traces(networks.size());
  while (!active.empty()) {
    std::vector<SegmentQuery> queries;
    for (const std::size_t index : active) {
      const std::span<const Segment> segments = refinements[index].wanted();
      traces[index].resize(std::max(traces[index].size(), segments.size()));
      queries.push_back(
          {networks[index].parameters, segments, std::span(traces[index]).first(segments.size())});
    }
    backend.trace(networks.front().shape, queries);
    parallel_for(active.size(),
                 [&](std::size_t k) { refinements[active[k]].supply(queries[k].traces); });
    std::erase_if(active, [&](std::size_t index) { return refinements[index].wanted().empty(); });
  }

  std::vector<Measurement> results;
  for (std::size_t index = 0; index < networks.size(); ++index) {
    results.push_back(networks[index].is_finite() ? refinements[index].result() : kUnmeasurable);
  }
  return results;
}

}  // namespace approxgap
