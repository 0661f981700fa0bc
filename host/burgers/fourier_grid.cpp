#include "host/burgers/fourier_grid.hpp"

#include <fftw3.h>

#include <algorithm>
#include <bit>
#include <mutex>

namespace approxgap::burgers {
namespace {

std::mutex planner_mutex;  // only FFTW's execute functions are thread-safe

fftw_complex* for_fftw(Modes& modes) { return reinterpret_cast<fftw_complex*>(modes.data()); }

int power_of_two_within(int size) {
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(size)));
}

}  // namespace

void FourierGrid::DestroyPlan::operator()(fftw_plan_s* plan) const {
  const std::lock_guard lock(planner_mutex);
  fftw_destroy_plan(plan);
}

FourierGrid::FourierGrid(int size) : values_(size), spectrum_(size / 2 + 1) {
  // Estimated plans, because measured ones differ from run to run and with them the last bits.
  const std::lock_guard lock(planner_mutex);
  forward_.reset(fftw_plan_dft_r2c_1d(size, values_.data(), for_fftw(spectrum_), FFTW_ESTIMATE));
  backward_.reset(fftw_plan_dft_c2r_1d(size, for_fftw(spectrum_), values_.data(), FFTW_ESTIMATE));
}

int FourierGrid::larger_size(int size) {
  const int power = power_of_two_within(size);
  return size < power + power / 2 ? size + power / 4 : 2 * power;
}

int FourierGrid::smaller_size(int size) {
  const int power = power_of_two_within(size);
  return size - power / 4;
}

void FourierGrid::synthesise() {
  std::fill(spectrum_.begin() + mode_count(size()), spectrum_.end(), 0.0);
  fftw_execute(backward_.get());
}

void FourierGrid::analyse(Modes& spectrum) {
  spectrum.resize(spectrum_.size());
  fftw_execute_dft_r2c(forward_.get(), values_.data(), for_fftw(spectrum));
}

}  // namespace approxgap::burgers
