#include "host/burgers/adaptive_stepper.hpp"

#include <fmt/format.h>

#include "host/burgers/cole_hopf.hpp"
#include "host/common/bad_input.hpp"
#include "kernels/parallel.hpp"

namespace approxgap::burgers {
namespace {

constexpr int kSmallestGrid = 64;
constexpr int kFirstGrid = 2048;  // fine enough to see what the initial panels saw
constexpr double kLongestStepPerTime = 0.1;

// Shares of the goal for the dropped modes and for one step. Errors in modes that viscosity damps
// within a few steps do not pile up, and may be larger. With these the final error was 0.05 to
// 0.25 of the goal, on problems with jumps, kinks, and standing and moving shocks.
constexpr double kTailShare = 0.4;
constexpr double kLastingShare = 0.05;
constexpr double kDampedShare = 0.35;

// From this size a step is worth sharing between two threads.
constexpr int kSharedGrid = 1024;

// Steps take values from a ladder, so that their weights are seldom computed.
constexpr double kStepsPerOctave = 6;

double one_norm(std::complex<double> z) { return std::abs(z.real()) + std::abs(z.imag()); }

}  // namespace

void refuse_viscosity(const Problem& problem, const std::string& why) {
  throw BadInput(fmt::format(
      "the viscosity nu = {} is too small to resolve to a tolerance of {}: {}. Raise nu or the "
      "tolerance",
      problem.nu, problem.tolerance, why));
}

AdaptiveStepper::AdaptiveStepper(const InitialData& data, double goal)
    : data_(data), tail_goal_(kTailShare * goal), goal_(goal) {
  // Diffusion alone is integrated exactly at any step, but a History's interpolation of it is off
  // by up to 6 (step / t)^8 of the amplitude.
  const double amplitude = std::max(data.highest() - data.lowest(), goal);
  step_per_time_ = std::min(kLongestStepPerTime, std::pow(goal / amplitude / 200, 1.0 / 8));
  time_ = kSpectralFrom / std::pow(1 + step_per_time_, History::kMargin);
  wanted_step_ = longest_step();
  start_from_exact_solution();
}

void AdaptiveStepper::start_from_exact_solution() {
  const Problem& problem = data_.problem();
  std::vector<double> coarser;
  for (int size = kFirstGrid;; size *= 2) {
    use_grid(size);
    FourierGrid grid(size);
    const std::span<double> values = grid.values();
    constexpr std::size_t kBlock = 128;
    parallel_for(size / kBlock, [&](std::size_t block) {
      for (std::size_t j = block * kBlock; j < (block + 1) * kBlock; ++j) {
        const double x = problem.x_min + problem.period() * static_cast<double>(j) / size;
        values[j] =
            j % 2 == 0 && !coarser.empty() ? coarser[j / 2] : cole_hopf_comoving(data_, x, time_);
      }
    });
    coarser.assign(values.begin(), values.end());
    grid.analyse(square_);
    for (std::size_t k = 0; k < modes_.size(); ++k)
      modes_[k] = square_[k] / static_cast<double>(size);
    modes_[0] = 0;  // exactly, or a shock would drift
    if (spectrum_tail(size) <= tail_goal_) return;
  }
}

void AdaptiveStepper::use_grid(int size) {
  if (size > kLargestGrid) {
    refuse_viscosity(data_.problem(), fmt::format("at t = {:.3g} the solution needs more than the "
                                                  "limit of {} grid points",
                                                  time_, kLargestGrid));
  }
  integrator_ = std::make_unique<Etdrk4>(data_.problem(), size);
  whole_integrator_ = std::make_unique<Etdrk4>(data_.problem(), size);
  modes_.resize(FourierGrid::mode_count(size));
  whole_weights_.length = 0;
}

// What the top eighth of that grid's modes, and all above, add to the solution.
double AdaptiveStepper::spectrum_tail(int grid_size) const {
  double sum = 0;
  for (std::size_t k = FourierGrid::mode_count(grid_size) * 7 / 8; k < modes_.size(); ++k) {
    sum += one_norm(modes_[k]);
  }
  return sum;
}

void AdaptiveStepper::adapt_grid() {
  int size = integrator_->grid_size();
  if (spectrum_tail(size) > tail_goal_) {
    size = FourierGrid::larger_size(size);
  } else {
    while (size > kSmallestGrid &&
           spectrum_tail(FourierGrid::smaller_size(size)) < tail_goal_ / 8) {
      size = FourierGrid::smaller_size(size);
    }
  }
  if (size != integrator_->grid_size()) use_grid(size);
}

double AdaptiveStepper::longest_step() const { return step_per_time_ * time_; }

void AdaptiveStepper::use_step(double longest) {
  const double length =
      std::exp2(std::floor(kStepsPerOctave * std::log2(longest)) / kStepsPerOctave);
  if (length == whole_weights_.length) return;
  if (!(length > 1e-12 * time_)) {
    refuse_viscosity(data_.problem(), fmt::format("the time step vanishes at t = {:.3g}", time_));
  }
  whole_weights_ = integrator_->weights_for(length);
  half_weights_ = integrator_->weights_for(length / 2);
}

// Gives the error of the two half steps, relative to its goal.
double AdaptiveStepper::try_step() {
  const auto take_whole = [&] { whole_integrator_->step(whole_weights_, modes_, square_, whole_); };
  const auto take_halves = [&] {
    integrator_->step(half_weights_, modes_, square_, halfway_);
    integrator_->square(halfway_, halfway_square_);
    integrator_->step(half_weights_, halfway_, halfway_square_, halves_);
  };
  parallel_for(
      2, [&](std::size_t k) { k == 0 ? take_halves() : take_whole(); },
      integrator_->grid_size() >= kSharedGrid ? 2 : 1);
  double error = 0;
  for (std::size_t k = 0; k < modes_.size(); ++k) {
    const std::complex<double> correction = (halves_[k] - whole_[k]) * (1.0 / 15);
    halves_[k] += correction;
    error +=
        one_norm(correction) / (kLastingShare + kDampedShare * (1 - whole_weights_.decay[2 * k]));
  }
  return std::isfinite(error) ? error / goal_ : 1e9;
}

Snapshot AdaptiveStepper::advance() {
  adapt_grid();
  Snapshot snapshot{.time = time_, .values = {}};
  integrator_->square(modes_, square_, &snapshot.values);
  while (true) {
    use_step(std::min(wanted_step_, longest_step()));
    const double error = try_step();
    const double length = whole_weights_.length;
    wanted_step_ = length * std::clamp(std::pow(error + 1e-9, -0.2), 0.2, 1.3);
    if (error <= 2) {
      modes_.swap(halves_);
      time_ += length;
      return snapshot;
    }
  }
}

}  // namespace approxgap::burgers
