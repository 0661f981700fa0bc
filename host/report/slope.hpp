// The slope of log error against log dx.
#pragma once

#include <string>

#include "host/report/attainable.hpp"

namespace approxgap {

struct SlopePoint {
  double dx;
  const Attainable* attainable;
};

struct Slope {
  double value = 0;
  bool from_rms = false;             // if not, from the medians: never from a mixture
  std::optional<double> half_width;  // of the 95% interval
  std::string why_no_interval;
};

// None unless there are two points or more, all with a finite, positive error.
std::optional<Slope> fit_slope(std::span<const SlopePoint> points);

}  // namespace approxgap
