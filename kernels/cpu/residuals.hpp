#pragma once

#include "kernels/cpu/lanes.hpp"
#include "kernels/math/training.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {

// The mean squared error of a batch, and its gradient with respect to the outputs.
template <class T>
class Residuals {
 public:
  APPROXGAP_INLINE explicit Residuals(int batch) : scale_(loss_gradient_scale<T>(batch)) {}

  // Lanes from `samples` onwards lie past the batch's end, and get no gradient.
  template <int kCount>
  APPROXGAP_INLINE Lanes<T, kCount> add(const Lanes<T, kCount>& outputs, const T* targets,
                                        int samples) {
    using V = Lanes<T, kCount>;
    V residual = outputs - V::load(targets);
    if (samples < kCount * kLanes<T>) {
      residual = if_positive(first_lanes<T, kCount>(samples), residual, V(T(0)));
    }
    squares_ = add_products(residual, residual, squares_);
    return residual * V(scale_);
  }

  // The sum of the squares since the last call.
  APPROXGAP_INLINE T take_sum() {
    const Lanes<T> squares[1] = {squares_};
    T sum[kLanes<T>];
    sum_lanes(squares, sum);
    squares_ = Lanes<T>(T(0));
    return sum[0];
  }

 private:
  T scale_;
  Lanes<T> squares_{T(0)};
};

}  // namespace approxgap::cpu::APPROXGAP_ISA
