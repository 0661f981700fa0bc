// Real transforms on a periodic grid, keeping the lowest third of the modes: the square of such
// a field then aliases only into modes that are dropped.
#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

struct fftw_plan_s;

namespace approxgap::burgers {

using Modes = std::vector<std::complex<double>>;

class FourierGrid {
 public:
  explicit FourierGrid(int size);

  // Counting the mean.
  static constexpr int mode_count(int size) { return (size - 1) / 3 + 1; }

  // The next sizes that FFTW is quick on: a power of two times 4, 5 or 6.
  static int larger_size(int size);
  static int smaller_size(int size);

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] std::span<double> values() {
    return {values_.get(), static_cast<std::size_t>(size_)};
  }

  // Sets values() from the modes.
  void synthesise(const Modes& modes);

  // The modes of values(), each multiplied by size(). Valid until the next call.
  std::span<const std::complex<double>> analyse();

 private:
  struct Release {
    void operator()(void* memory) const;
    void operator()(fftw_plan_s* plan) const;
  };

  int size_;
  std::unique_ptr<double[], Release> values_;
  std::unique_ptr<std::complex<double>[], Release> spectrum_;
  std::unique_ptr<fftw_plan_s, Release> forward_;
  std::unique_ptr<fftw_plan_s, Release> backward_;
};

}  // namespace approxgap::burgers
