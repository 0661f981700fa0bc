// Levenberg-Marquardt with its vectors and its decisions on the host, and its matrices anywhere.
#pragma once

#include "kernels/backend.hpp"

namespace approxgap {

constexpr int kMaxLmParameters = 10000;

// Past this a model's matrices take over 100 MB, and its work fills any device.
constexpr int kMostSharingLmParameters = 3000;

// One model's part of the System that math/lm_step.hpp describes.
class NormalEquations {
 public:
  virtual ~NormalEquations() = default;

  virtual double squares(const double* parameters) = 0;
  virtual double linearise(const double* parameters, double* gradient) = 0;
  virtual bool factor(double shift) = 0;
  virtual void solve(double* vector) = 0;
  virtual void curvature(const double* parameters, const double* direction, double* to) = 0;

  template <class Body>
  static void for_each(int count, const Body& body) {
    for (int k = 0; k < count; ++k) body(k);
  }

  template <class Term>
  static double sum(int count, const Term& term) {
    double total = 0;
    for (int k = 0; k < count; ++k) total += term(k);
    return total;
  }

  void watch(const std::atomic<int>& stop) { stop_ = &stop; }
  [[nodiscard]] bool abandoned() const { return *stop_ != 0; }

 private:
  const std::atomic<int>* stop_ = nullptr;
};

// There are equations for each model.
std::unique_ptr<Trainer> make_lm_trainer(std::span<Model> models,
                                         std::vector<std::unique_ptr<NormalEquations>> equations);

}  // namespace approxgap
