#include <fmt/format.h>

#include "host/measure/meter.hpp"
#include "host/paper/chapter.hpp"
#include "host/theory/level_components.hpp"

namespace approxgap::paper {
namespace {

using enum Relation;

void add_function(Chapter& chapter, const Target& ackley) {
  const std::vector<double> levels{2, 3, 4, 5.5, 6, 6.5, 7, 8, 9, 9.5, 10, 12, 13};
  const std::vector<int> counts = theory::count_components(ackley, levels, 1000);
  Curve components{"on 1001 × 1001 points", {}};
  for (std::size_t k = 0; k < levels.size(); ++k)
    components.points.push_back({levels[k], static_cast<double>(counts[k])});
  const CurvePoint most = std::ranges::max(components.points, {}, &CurvePoint::y);
  const double recount = theory::count_components(ackley, std::array{most.x}, 1500)[0];

  const Map function = map_of(ackley.domain().box, 160,
                              [&](const TensorGrid& grid) { return values_on(ackley, grid); });
  Map below = function;
  below.scheme = "blues";
  for (double& value : below.values) value = value <= most.x ? 1 : 0;
  chapter.figures = {
      {"figure-8c", "Figure 8c: the Ackley function", {"x"}, {"y"}, {}, function},
      {"ackley-level-set", fmt::format("Figure 8c: where f ≤ {}", most.x), {"x"}, {"y"}, {}, below},
      {"ackley-components",
       "Figure 8c: the parts of {f ≤ h}",
       {"level h"},
       {"connected components"},
       {components}}};

  const auto slope_change = [&](double h) {
    return (value_at(ackley, {h, 0}) - 2 * value_at(ackley, {0, 0}) + value_at(ackley, {-h, 0})) /
           h;
  };
  chapter.claims = {{"ackley-smooth",
                     "Equation 3",
                     "The Ackley function is smooth.",
                     {{"the change of slope across the origin, over 1e-7",
                       {slope_change(1e-7), std::abs(slope_change(2e-7) - slope_change(1e-7))},
                       kNear,
                       0,
                       0.01}}},
                    {"ackley-level-sets",
                     "Section 6, Figure 8c",
                     "The Ackley function's level sets have many connected components.",
                     {{"the most components at any of 13 levels",
                       {most.y, std::abs(recount - most.y)},
                       kAtLeast,
                       10}}}};
}

void add_sizes(Chapter& chapter, const Experiment& ackley) {
  Figure widths{"figure-8d",
                "Figure 8d: error against width, two hidden layers",
                {"width", true},
                kErrorAxis};
  Figure depths{
      "ackley-depth", "Ackley: error against depth, at width 4", {"hidden layers"}, kErrorAxis};
  const Reading norm{Meter(ackley.target()).target_norm()};
  Claim failure{
      "ackley-networks-fail",
      "Section 6, Figure 8d",
      "Networks fail to fit the Ackley function. We take a relative error of 1% as failure.",
      {},
      {},
      Combine::kCases};
  Claim depth_alone{"depth-alone",
                    "Sections 1 and 5",
                    "More depth alone does not give a good fit of the Ackley function.",
                    {},
                    {},
                    Combine::kCases};
  for (const Training training : kTrainings) {
    const char* const name = name_of(training);
    widths.curves.push_back(
        ackley.error_against("width", name, trained_by(training, with("depth", 2))));
    depths.curves.push_back(
        ackley.error_against("depth", name, trained_by(training, with("width", 4))));
    failure.checks.push_back({fmt::format("the lowest relative error of any run ({})", name),
                              ackley.lowest_error(trained_by(training)) / norm, kAtLeast, 0.01});
    depth_alone.checks.push_back(
        {fmt::format("the lowest relative error at width 4 and any depth ({})", name),
         ackley.lowest_error(trained_by(training, with("width", 4))) / norm, kAtLeast, 0.01});
  }
  chapter.figures.insert(chapter.figures.end(), {widths, depths});
  chapter.claims.insert(chapter.claims.end(), {failure, depth_alone});
}

void add_equal_sizes(Chapter& chapter, const Experiment& ackley) {
  Figure figure{
      "ackley-equal-parameters", "Ackley: depth in place of width", {"hidden layers"}, kErrorAxis};
  Claim claim{"depth-for-width",
              "Section 5.2",
              "Depth cannot take the place of width: at the same size, a deep network is no better "
              "than a shallow one.",
              {},
              {},
              Combine::kCases};
  for (const double budget : {150, 600, 4400}) {
    const auto of_size = [&](long long shallowest, long long deepest) {
      return [=](const RunResult& result) {
        const long long depth = result.run.settings->integer("depth");
        return std::abs(static_cast<double>(result.parameters) / budget - 1) < 0.1 &&
               shallowest <= depth && depth <= deepest;
      };
    };
    for (const Training training : kTrainings) {
      const Curve curve = ackley.error_against(
          "depth", fmt::format("{}, about {} parameters", name_of(training), budget),
          trained_by(training, of_size(1, kMaxDepth)));
      if (curve.points.size() < 2) continue;
      figure.curves.push_back(curve);
      if (training == Training::kPapers) continue;
      claim.checks.push_back(
          {fmt::format("the error with 4 layers or more over that with 1 or 2 ({})", curve.name),
           ackley.lowest_attainable(trained_by(training, of_size(4, kMaxDepth))) /
               ackley.lowest_attainable(trained_by(training, of_size(1, 2))),
           kAtLeast, 1, 0.1});
    }
  }
  if (claim.checks.empty())
    claim.checks.push_back({"the error of a deep network over a shallow one's", {}, kAtLeast, 1});
  chapter.figures.push_back(figure);
  chapter.claims.push_back(claim);
}

}  // namespace

Chapter ackley_chapter(const Experiments& experiments) {
  const Experiment& ackley = experiments.at("ackley");
  Chapter chapter{"Figure 8c and d: the Ackley function",
                  "Equation 3 is the standard Ackley function at 4x. Networks count as equal in "
                  "size if their parameters are "
                  "within a tenth of 150, 600 or 4400.",
                  {&ackley}};
  add_function(chapter, ackley.target());
  add_sizes(chapter, ackley);
  add_equal_sizes(chapter, ackley);
  return chapter;
}

}  // namespace approxgap::paper
