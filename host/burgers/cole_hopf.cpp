#include "host/burgers/cole_hopf.hpp"

#include <numbers>

#include "host/burgers/heat_quadrature.hpp"

namespace approxgap::burgers {
namespace {

// A stretch of distances s that lies within one panel.
struct Piece {
  const InitialPanel* panel;
  double panel_start;  // as a distance
  double from;
  double to;
};

class WeightedAverage {
 public:
  WeightedAverage(const Problem& problem, double t)
      : mu_(problem.mu), inverse_t_(1 / t), exponent_scale_(-0.5 / problem.nu) {}

  // Seeing every piece first finds the scale of the weight, so that `add` can skip most.
  void survey(const Piece& piece) {
    largest_ = std::max(largest_, exponent(piece, 0.5 * (piece.from + piece.to)));
  }

  void add(const Piece& piece) {
    const double middle = 0.5 * (piece.from + piece.to);
    const double change = exponent_change(piece);
    const double at_middle = exponent(piece, middle);
    if (at_middle + 0.5 * change < largest_ - kNegligibleExponent) return;
    if (at_middle > largest_) {
      const double rescale = std::exp(largest_ - at_middle);
      weighted_ *= rescale;
      weight_ *= rescale;
      largest_ = at_middle;
    }
    if (change > kResolvedExponent && piece.from < middle && middle < piece.to) {
      Piece first{piece.panel, piece.panel_start, piece.from, middle};
      Piece second{piece.panel, piece.panel_start, middle, piece.to};
      // The heavier half first, so that more of the lighter one is skipped.
      if (exponent(piece, piece.to) > exponent(piece, piece.from)) std::swap(first, second);
      add(first);
      add(second);
      return;
    }
    for_each_gauss_node<kHeatOrder>(
        middle, 0.5 * (piece.to - piece.from), [&](double s, double share) {
          const double weight = share * std::exp(exponent(piece, s) - largest_);
          weighted_ += weight * chebyshev_sum(piece.panel->series.coefficients, local(piece, s));
          weight_ += weight;
        });
  }

  [[nodiscard]] double result() const { return weighted_ / weight_; }

 private:
  static double local(const Piece& piece, double s) {
    return std::clamp(2 * (s - piece.panel_start) / piece.panel->series.box.width(0) - 1, -1.0,
                      1.0);
  }

  [[nodiscard]] double exponent(const Piece& piece, double s) const {
    return exponent_scale_ *
           (0.5 * s * s * inverse_t_ + mu_ * chebyshev_sum(piece.panel->integral, local(piece, s)));
  }

  // A bound on how much the exponent changes along the piece.
  [[nodiscard]] double exponent_change(const Piece& piece) const {
    double slope = 0;
    for (const double s : {piece.from, piece.to}) {
      for (const double value : {piece.panel->lowest, piece.panel->highest}) {
        slope = std::max(slope, std::abs(s * inverse_t_ + mu_ * value));
      }
    }
    return -exponent_scale_ * slope * (piece.to - piece.from);
  }

  double mu_;
  double inverse_t_;
  double exponent_scale_;
  double largest_ = -std::numeric_limits<double>::infinity();
  double weighted_ = 0;
  double weight_ = 0;
};

// Calls visit(piece) on the pieces that cover distances up to `reach` from x.
template <class Visit>
void for_each_piece(const InitialData& data, double x, double reach, const Visit& visit) {
  const Problem& problem = data.problem();
  const auto turn_at = [&](double s) { return (x + s - problem.x_min) / problem.period(); };
  const auto last_turn = static_cast<long long>(std::floor(turn_at(reach)));
  // One turn early, in case rounding put x - reach on the wrong side of the seam.
  for (auto turn = static_cast<long long>(std::floor(turn_at(-reach))) - 1; turn <= last_turn;
       ++turn) {
    const double shift = static_cast<double>(turn) * problem.period();
    const auto end_of = [&](const InitialPanel& p) { return p.series.box.upper[0] + shift - x; };
    for (auto panel = std::ranges::upper_bound(data.panels(), -reach, {}, end_of);
         panel != data.panels().end(); ++panel) {
      const double start = panel->series.box.lower[0] + shift - x;
      if (start >= reach) break;
      visit(Piece{&*panel, start, std::max(start, -reach), std::min(end_of(*panel), reach)});
    }
  }
}

}  // namespace

double cole_hopf_comoving(const InitialData& data, double x, double t) {
  const Problem& problem = data.problem();
  const double speed = std::abs(problem.mu) * std::max(-data.lowest(), data.highest());
  const double exponent_range = speed * problem.period() / (4 * problem.nu);
  const double slowest_decay = problem.nu * std::pow(2 * std::numbers::pi / problem.period(), 2);
  if (slowest_decay * t > kNegligibleExponent + exponent_range) return 0;

  const auto diffusion_length = [&](double exponent) {
    return std::sqrt(4 * problem.nu * t * exponent);
  };
  const double reach = std::min(speed * t + diffusion_length(kNegligibleExponent),
                                diffusion_length(kNegligibleExponent + exponent_range));
  WeightedAverage average(problem, t);
  for_each_piece(data, x, reach, [&](const Piece& piece) { average.survey(piece); });
  for_each_piece(data, x, reach, [&](const Piece& piece) { average.add(piece); });
  return average.result();
}

double cole_hopf(const InitialData& data, double x, double t) {
  constexpr double kNoTimeAtAll = 1e-200;
  if (data.problem().nu * t < kNoTimeAtAll) return data.at(x);
  return data.mean() + cole_hopf_comoving(data, data.comoving(x, t), t);
}

}  // namespace approxgap::burgers
