#include "host/report/slope.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace approxgap {
namespace {

// With fewer, where the jump falls in its cell moves the slope far more than the runs' scatter
// shows.
constexpr int kOffsetsForInterval = 4;

double half_width(double variance, double degrees_of_freedom) {
  return boost::math::quantile(boost::math::students_t(degrees_of_freedom), 0.975) *
         std::sqrt(variance);
}

}  // namespace

std::optional<Slope> fit_slope(std::span<const SlopePoint> points) {
  if (points.size() < 2) return std::nullopt;
  Slope slope;
  slope.from_rms = std::ranges::all_of(
      points, [](const SlopePoint& p) { return p.attainable->rms.has_value(); });
  const auto estimate_at = [&](const SlopePoint& p) {
    return slope.from_rms ? *p.attainable->rms : p.attainable->median;
  };

  const auto count = static_cast<double>(points.size());
  double mean_x = 0;
  double mean_y = 0;
  int offsets = points.front().attainable->offsets;
  for (const SlopePoint& point : points) {
    mean_x += std::log(point.dx) / count;
    mean_y += std::log(estimate_at(point).value) / count;
    offsets = std::min(offsets, point.attainable->offsets);
  }
  double spread = 0;
  for (const SlopePoint& point : points) spread += std::pow(std::log(point.dx) - mean_x, 2);
  double sampling_variance = 0;
  for (const SlopePoint& point : points) {
    const double weight = (std::log(point.dx) - mean_x) / spread;
    slope.value += weight * (std::log(estimate_at(point).value) - mean_y);
    sampling_variance += weight * weight * estimate_at(point).log_variance;
  }
  if (!std::isfinite(slope.value)) return std::nullopt;

  if (offsets < kOffsetsForInterval) {
    slope.why_no_interval = "it needs 4 grid offsets or more";
  } else if (!std::isfinite(sampling_variance)) {
    slope.why_no_interval = "too many runs diverged";
  } else {
    // The wider of what the scatter over offsets and the misfit of the line would give.
    double misfit = 0;
    for (const SlopePoint& point : points) {
      misfit += std::pow(
          std::log(estimate_at(point).value) - mean_y - slope.value * (std::log(point.dx) - mean_x),
          2);
    }
    slope.half_width =
        std::max(half_width(sampling_variance, offsets - 1),
                 count > 2 ? half_width(misfit / (count - 2) / spread, count - 2) : 0);
  }
  return slope;
}

}  // namespace approxgap
