#include "host/measure/meter.hpp"
#include "host/paper/chapter.hpp"
#include "host/theory/box_sum.hpp"
#include "host/theory/linear_algebra.hpp"
#include "host/theory/neuron.hpp"
#include "host/theory/neuron_stall.hpp"
#include "host/theory/polynomial_fits.hpp"
#include "kernels/cpu/cpu_backend.hpp"

namespace approxgap::paper {
namespace {

using enum Relation;

const theory::BoxSum kStep(Box::interval(-1, 1), {{Box::interval(0, 1)}});

// The L2 distance from s(w x) to s(2 w x).
double distance_to_next(double weight) {
  Network next = theory::neuron_network(2 * weight);
  next.scale_output(-1);
  const Network difference = side_by_side(theory::neuron_network(weight), next);
  const theory::BoxSum zero(kStep.domain().box, {{Box::interval(0, 1), 0}});
  return Meter(zero).measure(*make_cpu_backend(), {&difference, 1})[0].l2_error;
}

void add_cauchy_sequence(Chapter& chapter) {
  const std::vector<double> weights = even_ratios(16, 0x1p20, 9);
  const Curve gaps = curve_of("distance to the next, s(2wx)", weights, distance_to_next);
  const Curve errors = curve_of("distance to the step", weights, theory::neuron_error);
  chapter.figures.push_back({"cauchy",
                             "Section 4.1: a Cauchy sequence s(wx)",
                             {"weight w", true},
                             {"L2 distance", true},
                             {gaps, errors}});

  constexpr int kSteps = 20000;
  constexpr int kTerms = 8;
  constexpr double kRate = 0.01;
  const std::vector<double> neuron =
      theory::descend({.optimizer = Optimizer::kSgd, .steps = kSteps, .learning_rate = 1}, 64);
  const auto path = theory::descend_on_polynomial(kStep, kTerms, kRate, kSteps);
  std::vector<double> steps = even_ratios(1, kSteps, 44);
  for (double& step : steps) step = std::round(step);
  Curve growth = curve_of(
      "the neuron, at rate 1", steps,
      [&](double step) { return neuron[static_cast<int>(step) - 1]; }, Style::kLine);
  chapter.figures.push_back(
      {"descent",
       "Section 4.1: gradient descent on the step",
       {"step", true},
       {"norm of the parameters", true},
       {growth,
        curve_of(
            "8 Legendre polynomials, at rate 0.01", steps,
            [&](double step) { return theory::length_of(path[static_cast<int>(step) - 1]); },
            Style::kLine)}});
  std::erase_if(growth.points, [](const CurvePoint& point) { return point.x < 2000; });

  const auto projection = theory::fit_polynomial(kStep, theory::ClosedForm::kProjection, kTerms);
  chapter.claims.push_back(
      {"no-minimiser",
       "Corollary 4.1",
       "Networks can form a Cauchy sequence whose weights diverge and whose limit is no network, "
       "so a minimum need not exist.",
       {{"the slope in w of the distance from s(wx) to s(2wx)", log_slope(gaps), kAtMost, -0.25},
        {"the slope in w of the distance to the step", log_slope(errors), kAtMost, -0.25},
        {"the late slope of w in the steps of gradient descent", log_slope(growth), kAtLeast,
         0.15}}});
  chapter.claims.push_back({"theorem-4.1",
                            "Theorem 4.1",
                            "With a linear basis the minimiser exists, even for a step.",
                            {{"the distance from the end of gradient descent to the projection",
                              {theory::distance(path.back(), projection.coefficients)},
                              kAtMost,
                              1e-10}},
                            {{"the norm of the projection's coefficients",
                              {theory::length_of(projection.coefficients)}}}});
}

// Member n of the sequence has the height 2^(power n), on an interval of length 2^-n.
theory::RaisedBox member(double power, double n, double sign = 1) {
  return {Box::interval(1 - std::exp2(1 - n), 1 - std::exp2(-n)), sign * std::exp2(power * n)};
}

double norm_of(const std::vector<theory::RaisedBox>& boxes) {
  return Meter(theory::BoxSum(Box::interval(0, 1), boxes)).target_norm();
}

void add_sequences(Chapter& chapter) {
  const std::vector<double> numbers = even_steps(1, 8, 8);
  const auto norms = [&](const char* name, double power) {
    return curve_of(name, numbers, [&](double n) { return norm_of({member(power, n)}); });
  };
  const auto largest = [](const Curve& curve) {
    return Reading{std::ranges::max(curve.points, {}, &CurvePoint::y).y};
  };
  const Curve printed = norms("Lemma 4.1 as printed: height 2^(2n)", 2);
  const Curve theorem = norms("Theorem 4.2 as printed: height 2^n", 1);
  const Curve corrected = norms("corrected: height 2^(n/2)", 0.5);
  double closest = kInfinity;
  for (const double m : numbers) {
    for (const double n : numbers) {
      if (m < n) closest = std::min(closest, norm_of({member(0.5, m), member(0.5, n, -1)}));
    }
  }
  chapter.figures.push_back({"lemma-4.1",
                             "Lemma 4.1: the sequence's norms",
                             {"n"},
                             {"L2 norm", true},
                             {printed, theorem, corrected}});
  const std::string quantity = "the largest L2 norm of the first eight";
  chapter.claims.push_back(
      {"lemma-4.1",
       "Lemma 4.1",
       "The boxes in the unit ball are not a compact set. This is tested with the height 2^(n/2).",
       {{"the least distance between two of the sequence", {closest}, kNear, std::sqrt(2), 1e-9},
        {quantity, largest(corrected), kAtMost, 1, 1e-9}}});
  chapter.claims.push_back({"lemma-4.1-as-printed",
                            "Appendix D.3",
                            "The sequence in the proof of Lemma 4.1 lies in the unit ball.",
                            {{quantity, largest(printed), kAtMost, 1, 1e-9}}});
  chapter.claims.push_back({"theorem-4.2-as-printed",
                            "Appendix D.2",
                            "The sequence in the proof of Theorem 4.2 lies in the unit ball, which "
                            "the paper defines in L2.",
                            {{quantity, largest(theorem), kAtMost, 1, 1e-9}}});
}

void add_weight_decay(Chapter& chapter) {
  Figure figure{"weight-decay",
                "Section 4.1: the minimiser under weight decay",
                {"decay ε", true},
                {"weight w and its L2 error", true}};
  Claim claim{"weight-decay",
              "Section 4.1",
              "A penalty ε w² gives a finite minimiser, which is no longer the exact fit.",
              {}};
  const std::vector<double> decays{1e-10, 1e-8, 1e-6, 1e-4};
  for (const int power : {1, 2}) {
    const std::string loss = power == 1 ? "J + ε w²" : "J² + ε w²";
    const auto weight = [&](double decay) { return theory::regularised_weight(power, decay); };
    const Curve weights = curve_of("weight, " + loss, decays, weight);
    const Curve errors = curve_of("error, " + loss, decays, [&](double decay) {
      return theory::neuron_error(weight(decay));
    });
    figure.curves.insert(figure.curves.end(), {weights, errors});
    const double expected = theory::asymptotic_regularised_weight(power, 1e-6);
    claim.checks.push_back({"the minimiser of " + loss + " at ε = 1e-6",
                            {weight(1e-6)},
                            kNear,
                            expected,
                            1e-6 * expected});
    claim.checks.push_back(
        {"its slope in ε", log_slope(weights), kNear, -2.0 / (4 + power), 0.001});
    claim.checks.push_back(
        {"the slope of its error in ε", log_slope(errors), kNear, 1.0 / (4 + power), 0.001});
  }
  chapter.figures.push_back(figure);
  chapter.claims.push_back(claim);
}

}  // namespace

Chapter compactness_chapter(const Experiments& /*experiments*/) {
  Chapter chapter{
      "Section 4.1: minima that do not exist",
      "The target is the unit step on [-1, 1], and J is the L2 error. The neuron descends on 129 "
      "nodes. "
      "The paper gives no rates for weight decay; ours follow from J² = (2 ln 2 - 1) / w."};
  add_cauchy_sequence(chapter);
  add_sequences(chapter);
  add_weight_decay(chapter);
  return chapter;
}

}  // namespace approxgap::paper
