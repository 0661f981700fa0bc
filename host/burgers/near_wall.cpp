#include "host/burgers/near_wall.hpp"

#include <numbers>

#include "host/burgers/heat_quadrature.hpp"

namespace approxgap::burgers {
namespace {

double greatest_speed(const InitialData& data) {
  return std::abs(data.problem().mu) * data.amplitude();
}

// e^(z^2) erfc(z), for z from 0; by its continued fraction where the factors would overflow.
double scaled_erfc(double z) {
  if (z < 8) return std::exp(z * z) * std::erfc(z);
  double fraction = z;
  for (int k = 16; k > 0; --k) fraction = z + 0.5 * k / fraction;
  return std::numbers::inv_sqrtpi / fraction;
}

// Distances are from the wall.
class WallIntegral {
 public:
  WallIntegral(const InitialData& data, double x, double t)
      : data_(data),
        problem_(data.problem()),
        inwards_(x - problem_.x_min <= problem_.x_max - x ? 1 : -1),
        wall_(inwards_ > 0 ? problem_.x_min : problem_.x_max),
        held_(problem_.ends.value()[inwards_ > 0 ? 0 : 1]),
        x_(x),
        distance_(inwards_ * (x - wall_)),
        spread_(std::sqrt(problem_.nu * t)),
        robin_(-inwards_ * problem_.mu * held_ / (2 * problem_.nu)) {
    const double speed = greatest_speed(data);
    const double reach = speed * t + 2 * spread_ * std::sqrt(kNegligibleExponent);
    // The wall's own value travels inwards too, and draws on the data from further off.
    const double steepest = (reach / t + speed) / (2 * problem_.nu);
    cut(std::max(x - reach, problem_.x_min), std::min(x + reach, problem_.x_max),
        kResolvedExponent / steepest);
  }

  [[nodiscard]] double value() const {
    const double largest = std::ranges::max(pieces_, {}, &Piece::exponent).exponent;
    double weighted = 0;
    double weight = 0;
    for (const Piece& piece : pieces_) {
      if (piece.exponent + kResolvedExponent / 2 < largest - kNegligibleExponent) continue;
      for_each_gauss_node<kHeatOrder>(piece.middle, piece.half, [&](double s, double share) {
        const Kernels kernels = kernels_at(*piece.panel, s);
        const double scale = share * std::exp(kernels.exponent - largest);
        const double u =
            data_.mean() + chebyshev_sum(piece.panel->series.coefficients, local(*piece.panel, s));
        weighted += scale * kernels.absorbing * (u - held_);
        weight += scale * kernels.reflecting;
      });
    }
    return held_ + weighted / weight;
  }

 private:
  // Places are offsets s from x, so that a short reach keeps its digits.
  struct Piece {
    const InitialPanel* panel;
    double middle;
    double half;
    double exponent;
  };

  // Each is times e^exponent, which has phi at the start in it.
  struct Kernels {
    double exponent;
    double absorbing;
    double reflecting;
  };

  [[nodiscard]] double local(const InitialPanel& panel, double s) const {
    return std::clamp(2 * (s + (x_ - panel.series.box.lower[0])) / panel.series.box.width(0) - 1,
                      -1.0, 1.0);
  }

  [[nodiscard]] Kernels kernels_at(const InitialPanel& panel, double s) const {
    const double source = std::max(0.0, distance_ + inwards_ * s);
    const double potential = chebyshev_sum(panel.integral, local(panel, s)) + data_.mean() * s;
    const double direct =
        -std::pow(s / (2 * spread_), 2) - problem_.mu * potential / (2 * problem_.nu);
    const double image = -distance_ * source / (spread_ * spread_);
    const double z = (distance_ + source) / (2 * spread_) + robin_ * spread_;
    const double strength = -2 * robin_ * spread_ / std::numbers::inv_sqrtpi;
    // Where the wall feeds the flow, its term can outweigh the direct one by any amount.
    const double fed = image + (z < 0 ? z * z : 0);
    if (fed < -kNegligibleExponent - kResolvedExponent) return {direct, 1, 1};
    const double shift = std::max(fed, 0.0);
    const double unit = std::exp(-shift);
    return {direct + shift, -unit * std::expm1(image),
            unit * (1 + std::exp(image)) +
                strength * std::exp(fed - shift) * (z < 0 ? std::erfc(z) : scaled_erfc(z))};
  }

  void cut(double from, double to, double longest) {
    const auto end_of = [](const InitialPanel& panel) { return panel.series.box.upper[0]; };
    for (auto panel = std::ranges::lower_bound(data_.panels(), from, {}, end_of);
         panel != data_.panels().end() && panel->series.box.lower[0] <= to; ++panel) {
      const double start = std::max(panel->series.box.lower[0], from) - x_;
      const double length = std::min(end_of(*panel), to) - x_ - start;
      const int count = static_cast<int>(std::ceil(length / longest));
      for (int k = 0; k < count; ++k) {
        const double middle = start + (k + 0.5) * length / count;
        pieces_.push_back(
            {&*panel, middle, 0.5 * length / count, kernels_at(*panel, middle).exponent});
      }
    }
  }

  const InitialData& data_;
  const Problem& problem_;
  int inwards_;
  double wall_;
  double held_;
  double x_;
  double distance_;
  double spread_;
  double robin_;  // phi's slope over its value, at the wall
  std::vector<Piece> pieces_;
};

}  // namespace

double time_without_echo(const InitialData& data) {
  // Solves speed t + diffusion sqrt(t) = half the interval.
  const double diffusion = 2 * std::sqrt(data.problem().nu * kNegligibleExponent);
  const double length = data.problem().period();
  return std::pow(
      length / (diffusion + std::sqrt(diffusion * diffusion + 2 * greatest_speed(data) * length)),
      2);
}

double cole_hopf_near_wall(const InitialData& data, double x, double t) {
  const Problem& problem = data.problem();
  if (x <= problem.x_min || x >= problem.x_max)
    return problem.ends.value()[x <= problem.x_min ? 0 : 1];
  const double resolution = Box::interval(problem.x_min, problem.x_max).resolution(0);
  return problem.nu * t < resolution * resolution ? data.at(x) : WallIntegral(data, x, t).value();
}

}  // namespace approxgap::burgers
