#include "host/paper/chapter.hpp"

namespace approxgap::paper {

Chapter step_chapter(const Experiments& experiments) {
  const Experiment& step = experiments.at("step");
  Chapter chapter{"Remark 4.1: networks on a step",
                  "The paper has no experiment for this. The jump is at 0.3, and each seed has its "
                  "own shift of the grid. "
                  "No method can beat 0.408 √dx in the mean square, because nodes cannot place the "
                  "jump inside its cell: "
                  "that floor owes nothing to precision.",
                  {&step}};
  Figure figure{"sqrt-dx", "Remark 4.1: the attainable error on a step", kDxAxis, kErrorAxis};
  for (const auto& [name, key] :
       {std::pair{"SGD", "sgd"}, {"Adam", "adam"}, {"Levenberg-Marquardt", "lm"}}) {
    figure.curves.push_back(step.error_against("dx", name, [wanted = key](const RunResult& result) {
      return result.run.settings->text("optimizer") == wanted;
    }));
  }
  figure.curves.push_back(curve_of(
      "0.408 √dx, the sampling floor", span_of(figure), [](double dx) { return std::sqrt(dx / 6); },
      Style::kReference));
  chapter.figures = {figure};

  const auto slope = [&](Training training) {
    return Check{"the slope of the attainable error in dx", step.slope_in_dx(trained_by(training)),
                 Relation::kNear, 0.5, 0.05};
  };
  chapter.claims = {
      {"sqrt-dx",
       "Remark 4.1",
       "On a target with a jump, the lowest attainable error goes as the root of dx.",
       {slope(Training::kBest)}},
      {"sqrt-dx-sgd",
       "Remark 4.1, Section 6",
       "Plain SGD reaches the grid's floor on a step, so its error too goes as the root of dx.",
       {slope(Training::kPapers)}}};
  return chapter;
}

}  // namespace approxgap::paper
