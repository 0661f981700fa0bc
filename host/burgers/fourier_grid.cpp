#include "host/burgers/fourier_grid.hpp"

#include <fftw3.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <new>

namespace approxgap::burgers {
namespace {

std::mutex planner_mutex;  // only FFTW's execute functions are thread-safe

int power_of_two_within(int size) {
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(size)));
}

}  // namespace

void FourierGrid::Release::operator()(void* memory) const { fftw_free(memory); }

void FourierGrid::Release::operator()(fftw_plan_s* plan) const {
  const std::lock_guard lock(planner_mutex);
  fftw_destroy_plan(plan);
}

FourierGrid::FourierGrid(int size)
    : size_(size),
      values_(fftw_alloc_real(size)),
      spectrum_(reinterpret_cast<std::complex<double>*>(fftw_alloc_complex(size / 2 + 1))) {
  if (!values_ || !spectrum_) throw std::bad_alloc();
  auto* spectrum = reinterpret_cast<fftw_complex*>(spectrum_.get());
  // Estimated plans, because measured ones differ from run to run and with them the last bits.
  const std::lock_guard lock(planner_mutex);
  forward_.reset(fftw_plan_dft_r2c_1d(size, values_.get(), spectrum, FFTW_ESTIMATE));
  backward_.reset(fftw_plan_dft_c2r_1d(size, spectrum, values_.get(), FFTW_ESTIMATE));
}

int FourierGrid::larger_size(int size) {
  const int power = power_of_two_within(size);
  return size < power + power / 2 ? size + power / 4 : 2 * power;
}

int FourierGrid::smaller_size(int size) {
  const int power = power_of_two_within(size);
  return size - power / 4;
}

void FourierGrid::synthesise(const Modes& modes) {
  std::complex<double>* end = std::ranges::copy(modes, spectrum_.get()).out;
  std::fill(end, spectrum_.get() + size_ / 2 + 1, 0.0);
  fftw_execute(backward_.get());
}

std::span<const std::complex<double>> FourierGrid::analyse() {
  fftw_execute(forward_.get());
  return {spectrum_.get(), static_cast<std::size_t>(mode_count(size_))};
}

}  // namespace approxgap::burgers
