#include <fmt/format.h>

#include "host/numerics/lattice.hpp"
#include "host/paper/chapter.hpp"
#include "host/theory/cantor_fits.hpp"
#include "host/theory/reconstruction.hpp"

namespace approxgap::paper {
namespace {

using enum Relation;

void add_set(Chapter& chapter) {
  Figure stages{"figure-8a", "Figure 8a: the set's first stages", {"x"}, {"stage"}};
  constexpr int kShown = 5;
  stages.map = map_of(
      {2, {0, 0.5}, {1, kShown + 0.5}}, 320,
      [](const TensorGrid& grid) {
        std::vector<double> values;
        for (const double stage : grid.axes[1])
          std::ranges::copy(values_on(*theory::cantor_stage(static_cast<int>(std::lround(stage))),
                                      {{grid.axes[0]}}),
                            std::back_inserter(values));
        return values;
      },
      "blues");
  chapter.figures.push_back(stages);

  constexpr int kStage = 14;
  const std::unique_ptr<Target> set = theory::cantor_stage(kStage);
  const double measure = std::pow(Meter(*set).target_norm(), 2);
  chapter.claims.push_back(
      {"cantor-measure",
       "Section 6",
       "The Smith-Volterra-Cantor set has measure 1/2.",
       {{"the measure of stage 14", {measure, theory::cantor_excess(kStage)}, kNear, 0.5, 1e-3}}});

  const Curve sampled = curve_of(
      "the nearest node's value", even_ratios(0x1p-8, 0x1p-16, 5),
      [&](double dx) { return theory::nearest_node_error(*set, lattice_nodes(0, 1, dx)).value; });
  chapter.figures.push_back(
      {"cantor-dx",
       "The set from its samples",
       kDxAxis,
       kErrorAxis,
       {sampled, curve_of(
                     "√dx", {0x1p-16, 0x1p-8}, [](double dx) { return std::sqrt(dx); },
                     Style::kReference)}});
  chapter.claims.push_back(
      {"cantor-sqrt-dx",
       "Remark 4.1",
       "The root of dx is the rate for any target with jumps, the Cantor set too.",
       {{"the slope in dx of the nearest node's error", log_slope(sampled), kNear, 0.5, 0.05}}});
}

void add_widths(Chapter& chapter, const Experiment& cantor) {
  Figure figure{"figure-8b",
                "Figure 8b: error against width, two hidden layers",
                {"width L", true},
                kErrorAxis};
  Claim gap{"cantor-gap",
            "Section 6, Figure 8b",
            "On the Cantor set, trained networks stay far above an error of 1 / L.",
            {},
            {},
            Combine::kCases};
  for (const Training training : kTrainings) {
    const Curve& curve = figure.curves.emplace_back(
        cantor.error_against("width", name_of(training), trained_by(training, with("depth", 2))));
    const double widest = curve.points.empty() ? 1 : curve.points.back().x;
    gap.checks.push_back(
        {fmt::format("the lowest error of any run, times the largest width ({})",
                     name_of(training)),
         cantor.lowest_error(trained_by(training, with("depth", 2))) / Reading{1 / widest},
         kAtLeast, 2});
  }

  const std::vector<double> best = theory::best_interval_errors(128, false);
  const Curve intervals = curve_of("the best L / 2 intervals", even_ratios(4, 256, 7),
                                   [&](double width) { return best[static_cast<int>(width) / 2]; });
  const Curve built =
      curve_of("a network built in blocks", even_ratios(4, 32, 4), [&](double width) {
        const int halvings = std::ilogb(width);
        chapter.networks.emplace(fmt::format("cantor-width-{}", width),
                                 theory::cantor_network(halvings));
        return theory::cantor_network_error(halvings).l2_error;
      });
  figure.curves.insert(
      figure.curves.end(),
      {intervals, built,
       curve_of(
           "1 / L", {4, 256}, [](double width) { return 1 / width; }, Style::kReference)});
  chapter.figures.push_back(figure);
  chapter.claims.push_back(
      {"cantor-rate",
       "Section 6",
       "Networks of width L can fit the Cantor set with an error of order 1 / L.",
       {{"the slope in L of the error of the network built in blocks", log_slope(built), kAtMost,
         -1, 0.01}}});
  chapter.claims.push_back({"cantor-rate-by-intervals",
                            "Section 6, Theorem 3.1",
                            "The paper's own construction, with two units for each interval, fits "
                            "the Cantor set at the rate 1 / L.",
                            {{"the slope in L of the error of the best L / 2 intervals",
                              log_slope(intervals), kAtMost, -1, 0.01}}});
  chapter.claims.push_back(gap);
}

}  // namespace

Chapter cantor_chapter(const Experiments& experiments) {
  const Experiment& cantor = experiments.at("cantor");
  Chapter chapter{
      "Figure 8a and b: the Smith-Volterra-Cantor set",
      "Trained networks are measured against stage 11, whose measure exceeds the set's by 2.4e-4; "
      "the two "
      "constructions, against the set itself. In the network built in blocks, the first layer "
      "passes x on and says "
      "which of L blocks it is in, and each unit of the second draws one edge in every block.",
      {&cantor}};
  add_set(chapter);
  add_widths(chapter, cantor);
  return chapter;
}

}  // namespace approxgap::paper
