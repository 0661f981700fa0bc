#include "host/burgers/etdrk4.hpp"

#include <cmath>
#include <numbers>

namespace approxgap::burgers {
namespace {

// phi_k(z) is the sum of z^j / (j + k)!.
struct Phi {
  double one, two, three;
};

Phi phi_functions(double z) {
  if (z < -1) {
    const double one = std::expm1(z) / z;
    const double two = (one - 1) / z;
    return {one, two, (two - 0.5) / z};
  }
  // Near zero those quotients cancel.
  double series = 1;
  for (int j = 20; j > 3; --j) series = 1 + series * (z / j);
  const double three = series / 6;
  const double two = 0.5 + z * three;
  return {1 + z * two, two, three};
}

}  // namespace

Etdrk4::Etdrk4(const Problem& problem, int grid_size)
    : mu_(problem.mu),
      nu_(problem.nu),
      first_wavenumber_(2 * std::numbers::pi / problem.period()),
      grid_(grid_size),
      first_stage_(FourierGrid::mode_count(grid_size)),
      stage_(first_stage_.size()) {}

StepWeights Etdrk4::weights_for(double length) const {
  StepWeights weights;
  weights.length = length;
  for (std::size_t mode = 0; mode < stage_.size(); ++mode) {
    const double wavenumber = first_wavenumber_ * static_cast<double>(mode);
    const double z = -nu_ * wavenumber * wavenumber * length;
    const Phi phi = phi_functions(z);
    const double half_decay = std::exp(z / 2);
    weights.decay.push_back(std::exp(z));
    weights.half_decay.push_back(half_decay);
    weights.half_step.push_back(length * phi.one / (1 + half_decay));
    weights.first.push_back(length * (phi.one - 3 * phi.two + 4 * phi.three));
    weights.middle.push_back(length * (2 * phi.two - 4 * phi.three));
    weights.last.push_back(length * (4 * phi.three - phi.two));
  }
  return weights;
}

void Etdrk4::nonlinear(const Modes& u, Modes& term, std::vector<double>* values) {
  grid_.synthesise(u);
  const std::span<double> field = grid_.values();
  if (values != nullptr) values->assign(field.begin(), field.end());
  for (double& value : field) value *= value;
  const auto square = grid_.analyse();
  term.resize(square.size());
  const double scale = 0.5 * mu_ * first_wavenumber_ / grid_.size();
  const int count = static_cast<int>(square.size());
  for (int mode = 0; mode < count; ++mode) {
    term[mode] = scale * mode * std::complex(square[mode].imag(), -square[mode].real());
  }
}

void Etdrk4::step(const StepWeights& weights, const Modes& u, const Modes& term, Modes& result) {
  const std::size_t count = u.size();
  for (std::size_t k = 0; k < count; ++k) {
    first_stage_[k] = weights.half_decay[k] * u[k] + weights.half_step[k] * term[k];
  }
  nonlinear(first_stage_, terms_[0]);
  for (std::size_t k = 0; k < count; ++k) {
    stage_[k] = weights.half_decay[k] * u[k] + weights.half_step[k] * terms_[0][k];
  }
  nonlinear(stage_, terms_[1]);
  for (std::size_t k = 0; k < count; ++k) {
    stage_[k] = weights.half_decay[k] * first_stage_[k] +
                weights.half_step[k] * (2.0 * terms_[1][k] - term[k]);
  }
  nonlinear(stage_, terms_[2]);
  result.resize(count);
  for (std::size_t k = 0; k < count; ++k) {
    result[k] = weights.decay[k] * u[k] + weights.first[k] * term[k] +
                weights.middle[k] * (terms_[0][k] + terms_[1][k]) + weights.last[k] * terms_[2][k];
  }
}

}  // namespace approxgap::burgers
