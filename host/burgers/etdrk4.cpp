#include "host/burgers/etdrk4.hpp"

#include <array>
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
  for (int j = 20; j > 3; --j) series = 1 + series * (z * (1.0 / j));
  const double three = series / 6;
  const double two = 0.5 + z * three;
  return {1 + z * two, two, three};
}

// The loops below do the same operations in every version, so all give the same bits. The choice
// among them is made before ThreadSanitizer starts, and would crash it.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define APPROXGAP_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define APPROXGAP_VECTORISED
#endif

const double* parts(const Modes& modes) { return reinterpret_cast<const double*>(modes.data()); }

// Calls result[k] = value(k, swapped) on both parts of each mode, where `swapped` is the other
// part.
template <class Value>
[[gnu::always_inline]] inline void assign(std::span<std::complex<double>> modes,
                                          const Value& value) {
  auto* __restrict result = reinterpret_cast<double*>(modes.data());
  for (std::size_t k = 0; k < 2 * modes.size(); k += 2) {
    result[k] = value(k, k + 1);
    result[k + 1] = value(k + 1, k);
  }
}

APPROXGAP_VECTORISED void square_each(std::span<double> values) {
  for (double& value : values) value *= value;
}

APPROXGAP_VECTORISED void go_halfway(const StepWeights& w, const double* u, const double* square,
                                     std::span<std::complex<double>> stage) {
  assign(stage, [&](std::size_t k, std::size_t s) {
    return w.half_decay[k] * u[k] + w.half_step[k] * square[s];
  });
}

// The second half of the way, from the first stage.
APPROXGAP_VECTORISED void go_whole_way(const StepWeights& w, const double* u, const double* first,
                                       const double* third, std::span<std::complex<double>> stage) {
  assign(stage, [&](std::size_t k, std::size_t s) {
    return w.decay[k] * u[k] + w.half_step[k] * ((w.half_decay[k] - 1) * first[s] + 2 * third[s]);
  });
}

APPROXGAP_VECTORISED void combine(const StepWeights& w, const double* u,
                                  std::array<const double*, 4> squares,
                                  std::span<std::complex<double>> result) {
  assign(result, [&](std::size_t k, std::size_t s) {
    return w.decay[k] * u[k] + w.first[k] * squares[0][s] +
           w.middle[k] * (squares[1][s] + squares[2][s]) + w.last[k] * squares[3][s];
  });
}

}  // namespace

Etdrk4::Etdrk4(const Problem& problem, int grid_size)
    : mu_(problem.mu),
      nu_(problem.nu),
      first_wavenumber_(2 * std::numbers::pi / problem.period()),
      grid_(grid_size) {}

StepWeights Etdrk4::weights_for(double length) const {
  const int count = FourierGrid::mode_count(grid_.size());
  const AlignedVector<double> zeros(2 * count);
  StepWeights weights{length, zeros, zeros, zeros, zeros, zeros, zeros};
  for (int mode = 0; mode < count; ++mode) {
    const double wavenumber = first_wavenumber_ * mode;
    const double z = -nu_ * wavenumber * wavenumber * length;
    const Phi phi = phi_functions(z);
    const double decay = std::exp(z);
    const double half_decay = std::sqrt(decay);
    double scale = 0.5 * mu_ * wavenumber * length / grid_.size();
    for (int k = 2 * mode; k < 2 * mode + 2; ++k, scale = -scale) {
      weights.decay[k] = decay;
      weights.half_decay[k] = half_decay;
      weights.half_step[k] = scale * phi.one / (1 + half_decay);
      weights.first[k] = scale * (phi.one - 3 * phi.two + 4 * phi.three);
      weights.middle[k] = scale * (2 * phi.two - 4 * phi.three);
      weights.last[k] = scale * (4 * phi.three - phi.two);
    }
  }
  return weights;
}

void Etdrk4::square_stage(Modes& spectrum, std::vector<double>* values) {
  grid_.synthesise();
  if (values != nullptr) values->assign(grid_.values().begin(), grid_.values().end());
  square_each(grid_.values());
  grid_.analyse(spectrum);
}

void Etdrk4::square(const Modes& u, Modes& spectrum, std::vector<double>* values) {
  std::copy(u.begin(), u.end(), grid_.modes().begin());
  square_stage(spectrum, values);
}

void Etdrk4::step(const StepWeights& weights, const Modes& u, const Modes& u_squared,
                  Modes& result) {
  go_halfway(weights, parts(u), parts(u_squared), grid_.modes());
  square_stage(squares_[0]);
  go_halfway(weights, parts(u), parts(squares_[0]), grid_.modes());
  square_stage(squares_[1]);
  go_whole_way(weights, parts(u), parts(u_squared), parts(squares_[1]), grid_.modes());
  square_stage(squares_[2]);
  result.resize(u.size());
  combine(weights, parts(u),
          {parts(u_squared), parts(squares_[0]), parts(squares_[1]), parts(squares_[2])}, result);
}

}  // namespace approxgap::burgers
