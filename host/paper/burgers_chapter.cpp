#include <fmt/format.h>

#include "host/numerics/lattice.hpp"
#include "host/paper/chapter.hpp"
#include "host/report/fit_preview.hpp"
#include "host/theory/reconstruction.hpp"

namespace approxgap::paper {
namespace {

using enum Relation;

constexpr double kPapersDx = 1e-3;
constexpr double kPapersDt = 1e-2;

// A user's study may have finer grids or nodes of its own choosing, which the claims are not about.
bool is_on_papers_grid(const RunResult& result) {
  const Settings& settings = *result.run.settings;
  return settings.real("dx") == kPapersDx && settings.real("dt") == kPapersDt &&
         settings.text("sampling") == "uniform";
}

void add_sizes(Chapter& chapter, const Experiment& burgers) {
  Figure widths{"figure-7b", "Figure 7b: error against width", {"width", true}, kErrorAxis};
  Figure depths{
      "figure-7c", "Figure 7c: error against depth, at width 4", {"hidden layers"}, kErrorAxis};
  for (const Training training : kTrainings) {
    for (const int depth : {1, 2}) {
      widths.curves.push_back(
          burgers.error_against("width",
                                fmt::format("{}, {}", name_of(training),
                                            depth == 1 ? "one hidden layer" : "two hidden layers"),
                                trained_by(training, with("depth", depth))));
    }
    depths.curves.push_back(
        burgers.error_against("depth", name_of(training), trained_by(training, with("width", 4))));
  }
  for (Figure* figure : {&widths, &depths}) {
    figure->curves.push_back(curve_of(
        "√dx, the paper's floor", span_of(*figure), [](double) { return std::sqrt(kPapersDx); },
        Style::kReference));
    chapter.figures.push_back(*figure);
  }
}

void add_predictions(Chapter& chapter, const Experiment& burgers) {
  std::map<Training, Network> networks;
  for (const Training training : kTrainings) {
    if (const RunResult* best = burgers.best_run(trained_by(training)))
      networks.emplace(training, burgers.network_of(*best));
  }
  for (const double time : {0.25, 0.5, 0.75, 1.0}) {
    Figure figure{fmt::format("figure-9-t{}", time),
                  fmt::format("Figure 9: the best networks at t = {}", time),
                  {"x"},
                  {"u"}};
    Curve solution{"the solution", {}, Style::kReference};
    for (const auto& [training, network] : networks) {
      const LinePreview line = preview_line(burgers.target(), network, {0, time});
      Curve& curve = figure.curves.emplace_back(Curve{
          fmt::format("{}: {}", name_of(training), network.shape.describe()), {}, Style::kLine});
      solution.points.clear();
      for (std::size_t k = 0; k < line.xs.size(); ++k) {
        curve.points.push_back({line.xs[k], line.samples.network[k]});
        solution.points.push_back({line.xs[k], line.samples.target[k]});
      }
    }
    figure.curves.push_back(solution);
    chapter.figures.push_back(figure);
  }
}

void add_claims(Chapter& chapter, const Experiment& burgers) {
  const Target& target = burgers.target();
  const auto jump_over = [&](double gap) {
    return Reading{value_at(target, {gap / 2, 1}) - value_at(target, {-gap / 2, 1}),
                   2 * target.error_bound()};
  };
  chapter.claims.push_back(
      {"burgers-discontinuous",
       "Section 6",
       "The solution of the paper's Burgers problem has a jump.",
       {{"the rise of u over 1e-6 around x = 0, at t = 1", jump_over(1e-6), kAtLeast, 0.01}},
       {{"the slope there", jump_over(1e-6) / Reading{1e-6}},
        {"the rise over 0.02", jump_over(0.02)}}});

  const Reading by_sgd = burgers.lowest_error(trained_by(Training::kPapers, is_on_papers_grid));
  const Reading by_best = burgers.lowest_error(trained_by(Training::kBest, is_on_papers_grid));
  const auto [error, uncertainty] = theory::linear_interpolation_error(
      target, {lattice_nodes(-1, 1, kPapersDx), lattice_nodes(0, 1, kPapersDt)});
  Reading least{error, uncertainty};
  for (const Reading& each : {by_sgd, by_best}) {
    if (each.value < least.value) least = each;
  }
  chapter.claims.push_back(
      {"burgers-sgd",
       "Section 6, Figure 7",
       "On Burgers, no sigmoid network under SGD gets under the root of dx.",
       {{"the lowest error of any run under SGD", by_sgd, kAtLeast, std::sqrt(kPapersDx)}}});
  chapter.claims.push_back(
      {"burgers-grid-floor",
       "Section 6",
       "Nothing built from the paper's Burgers grid gets under the root of dx.",
       {{"the lowest error of any network, or of interpolation", least, kAtLeast,
         std::sqrt(kPapersDx)}},
       {{"bilinear interpolation of the nodes", {error, uncertainty}},
        {"the best network", by_best}}});
}

void add_viscosities(Chapter& chapter, const Experiments& experiments) {
  Figure interpolation{"burgers-dx-interpolation", "Burgers at t = 1: linear interpolation",
                       kDxAxis, kErrorAxis};
  Figure networks{"burgers-dx-networks", "Burgers at t = 1: networks", kDxAxis, kErrorAxis};
  Claim claim{"burgers-sqrt-dx",
              "Section 6, Remark 4.1",
              "The error of fitting the Burgers solution from a grid goes as the root of dx.",
              {},
              {},
              Combine::kCases};
  for (const auto& [name, slice] : experiments) {
    if (!name.starts_with("burgers_nu")) continue;
    chapter.experiments.push_back(&slice);
    const double nu = slice.study().target.real("nu");
    const auto error_at = [&target = slice.target()](double dx) {
      return theory::mean_interpolation_error(target, dx);
    };
    interpolation.curves.push_back(
        curve_of(fmt::format("ν = {}", nu), even_ratios(0x1p-3, 0x1p-13, 11), error_at));
    for (const Training training : kTrainings)
      networks.curves.push_back(slice.error_against(
          "dx", fmt::format("{}, ν = {}", name_of(training), nu), trained_by(training)));
    for (const double dx : {0.125, kPapersDx}) {
      const std::string quantity =
          fmt::format("the slope of interpolation's error at dx = {}, ν = {}", dx, nu);
      const Reading slope = log_slope(curve_of("", {dx / 2, dx, dx * 2}, error_at));
      if (nu == experiments.at("burgers").study().target.real("nu")) {
        claim.checks.push_back({quantity, slope, kNear, 0.5, 0.1});
      } else {
        claim.remarks.push_back({quantity, slope});
      }
    }
  }
  for (Figure* figure : {&interpolation, &networks})
    figure->curves.push_back(curve_of(
        "√dx", span_of(*figure), [](double dx) { return std::sqrt(dx); }, Style::kReference));
  interpolation.curves.push_back(curve_of(
      "second order", {0x1p-13, 0x1p-8}, [](double dx) { return 10 * dx * dx; },
      Style::kReference));
  chapter.figures.insert(chapter.figures.end(), {interpolation, networks});
  chapter.claims.push_back(claim);
}

}  // namespace

Chapter burgers_chapter(const Experiments& experiments) {
  const Experiment& burgers = experiments.at("burgers");
  Chapter chapter{"Figures 7 and 9: Burgers' equation",
                  "The paper states no boundary condition; we take the period 2 that its Fourier "
                  "method implies. Its \"2 layer\" "
                  "may be one hidden layer or two, so both are here. Errors are integrals over x "
                  "and t, where the paper has "
                  "the mean square on the nodes. Interpolation against dx is the RMS over 16 "
                  "shifts of the grid.",
                  {&burgers}};
  chapter.figures.push_back(
      {"figure-7a",
       "Figure 7a: the solution",
       {"x"},
       {"t"},
       {},
       map_of(
           burgers.target().domain().box, 160,
           [&](const TensorGrid& grid) { return values_on(burgers.target(), grid); },
           "blueorange")});
  add_sizes(chapter, burgers);
  add_predictions(chapter, burgers);
  add_claims(chapter, burgers);
  add_viscosities(chapter, experiments);
  return chapter;
}

}  // namespace approxgap::paper
