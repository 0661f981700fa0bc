// Real transforms on a periodic grid, keeping the lowest third of the modes: the square of such
// a field then aliases only into modes that are dropped.
#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <complex>
#include <memory>
#include <span>
#include <vector>

struct fftw_plan_s;

namespace approxgap::burgers {

// FFTW's plans rely on the alignment of the arrays that they were made for.
template <class T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator<T, 64>>;

using Modes = AlignedVector<std::complex<double>>;

class FourierGrid {
 public:
  explicit FourierGrid(int size);

  // Counting the mean.
  static constexpr int mode_count(int size) { return (size - 1) / 3 + 1; }

  // The next sizes that FFTW is quick on: a power of two times 4, 5 or 6.
  static int larger_size(int size);
  static int smaller_size(int size);

  [[nodiscard]] int size() const { return static_cast<int>(values_.size()); }
  [[nodiscard]] std::span<double> values() { return values_; }

  // Where the modes go before `synthesise`, which uses them up.
  [[nodiscard]] std::span<std::complex<double>> modes() {
    return std::span(spectrum_).first(mode_count(size()));
  }

  // Sets values() from modes().
  void synthesise();

  // The first mode_count() entries become the modes of values(), each multiplied by size().
  void analyse(Modes& spectrum);

 private:
  struct DestroyPlan {
    void operator()(fftw_plan_s* plan) const;
  };

  AlignedVector<double> values_;
  Modes spectrum_;
  std::unique_ptr<fftw_plan_s, DestroyPlan> forward_;
  std::unique_ptr<fftw_plan_s, DestroyPlan> backward_;
};

}  // namespace approxgap::burgers
