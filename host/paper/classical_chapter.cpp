#include <fmt/format.h>

#include "host/paper/chapter.hpp"
#include "host/theory/polynomial_fits.hpp"

namespace approxgap::paper {
namespace {

using enum Relation;

void add_closed_forms(Chapter& chapter) {
  using enum theory::ClosedForm;
  const std::string formula = "sin(2*pi*x)*exp(x)";
  const auto target = make_target({{"name", std::string("expression")}, {"expression", formula}});
  Figure figure{
      "closed-forms", "Appendix B: polynomials on sin(2πx) exp(x)", {"terms"}, kErrorAxis};
  Claim claim{
      "closed-forms",
      "Examples B.1 to B.3",
      "Interpolation, least squares and projection each reach their minimum by one linear solve.",
      {}};
  for (const auto& [name, form] : {std::pair{"interpolation", kInterpolation},
                                   {"least squares", kLeastSquares},
                                   {"projection", kProjection}}) {
    Curve& curve = figure.curves.emplace_back(Curve{name, {}});
    double steepest = 0;
    for (int terms = 4; terms <= 32; terms += 4) {
      const theory::PolynomialFit fit = theory::fit_polynomial(*target, form, terms);
      curve.points.push_back({static_cast<double>(terms), fit.l2_error});
      steepest += fit.slope;
    }
    claim.checks.push_back(
        {fmt::format("the gradient of the loss after {}, summed over eight sizes", name),
         {steepest},
         kAtMost,
         1e-10});
    claim.remarks.push_back(
        {fmt::format("the L2 error of {} with 32 terms", name), {curve.points.back().y}});
  }
  chapter.figures.push_back(figure);
  chapter.claims.push_back(claim);
}

void add_gauss_newton(Chapter& chapter) {
  constexpr int kCells = 64;
  const std::vector<double> weights = even_ratios(1, 4096, 25);
  const auto eigenvalues = [&](const char* name, int which) {
    return curve_of(
        name, weights,
        [&](double weight) { return theory::gauss_newton_eigenvalues(weight, kCells)[which]; },
        Style::kLine);
  };
  const Curve larger = eigenvalues("the larger", 0);
  const Curve smaller = eigenvalues("the smaller", 1);
  chapter.figures.push_back({"gauss-newton",
                             "Appendix B: J'J of s(wx + b), dx = 1/64",
                             {"weight w", true},
                             {"eigenvalue", true},
                             {larger, smaller}});
  const auto ratio_at = [&](std::size_t k) {
    return Reading{smaller.points[k].y / larger.points[k].y};
  };
  chapter.claims.push_back(
      {"gauss-newton-singular",
       "Appendix B",
       "As the weights grow, the Gauss-Newton matrix turns singular.",
       {{"its smaller eigenvalue over its larger at w = 4096", ratio_at(weights.size() - 1),
         kAtMost, std::numeric_limits<double>::epsilon()}},
       {{"the same at w = 1", ratio_at(0)}}});
}

}  // namespace

Chapter classical_chapter(const Experiments& /*experiments*/) {
  Chapter chapter{"Appendix B: closed forms, and Gauss-Newton",
                  "The basis is Legendre's on [-1, 1]. Interpolation is at Chebyshev's nodes, and "
                  "least squares on 513 even "
                  "ones. The neuron's transition lies a third of the way along a cell."};
  add_closed_forms(chapter);
  add_gauss_newton(chapter);
  return chapter;
}

}  // namespace approxgap::paper
