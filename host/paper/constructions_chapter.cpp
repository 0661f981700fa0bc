#include <fmt/format.h>

#include "host/paper/chapter.hpp"
#include "host/theory/box_networks.hpp"

namespace approxgap::paper {
namespace {

using theory::Construction;
using enum Construction;
using enum Relation;

constexpr double kTolerance = 1e-4;

struct Problem {
  std::string name;
  Box domain;
  std::vector<theory::RaisedBox> boxes;
};

const Problem kInterval{"d = 1", Box::interval(-2, 2), {{Box::interval(-1, 1)}}};
const Problem kUnitInterval{"d = 1", Box::interval(-1, 1), {{Box::interval(0, 1)}}};
const Problem kSquare{"d = 2", {2, {-2, -2}, {2, 2}}, {{{2, {-1, -1}, {1, 1}}}}};
const Problem kThreeRectangles{"K = 3, d = 2",
                               {2, {-2, -2}, {2, 2}},
                               {{{2, {-1.5, -1}, {0.5, 1}}, 1},
                                {{2, {0, 0}, {1.5, 1.5}}, -0.5},
                                {{2, {1, -1.5}, {1.5, -0.5}}, 2}}};
const Problem kTwoCuboids{
    "K = 2, d = 3",
    {3, {-2, -2, -2}, {2, 2, 2}},
    {{{3, {-1, -1, -1}, {1, 1, 1}}, 1}, {{3, {0, 0, 0}, {1.5, 1.5, 1.5}}, -0.5}}};

// Draws the errors, exports the sharpest network, and asks whether the errors fall.
Check follow(Chapter& chapter, Figure& figure, const std::string& name, Construction construction,
             const Problem& problem) {
  const double tolerance = problem.domain.dimensions < 3 ? kTolerance : 100 * kTolerance;
  Curve curve{name + ", " + problem.name, {}};
  std::vector<Reading> errors;
  for (const double gain : {10, 40, 160, 640}) {
    errors.push_back(reading_of(
        theory::box_network_error(construction, problem.domain, problem.boxes, gain, tolerance)));
    curve.points.push_back({gain, errors.back().value});
  }
  std::string file = fmt::format("{}-{}-k{}-d{}", figure.id, name, problem.boxes.size(),
                                 problem.domain.dimensions);
  std::ranges::replace(file, ' ', '-');
  chapter.networks.emplace(file,
                           theory::box_network(construction, problem.boxes, curve.points.back().x));
  figure.curves.push_back(curve);
  return {fmt::format("the error at n = 640 over that at n = 40 ({})", problem.name),
          errors[3] / errors[1], kAtMost, 0.5};
}

Check units_for_each_face(const char* activation, Construction construction, double most) {
  const Network network = theory::box_network(construction, kThreeRectangles.boxes, 1);
  return {fmt::format("the width over K d ({})", activation),
          {network.shape.widest_layer() / 6.0},
          kAtMost,
          most};
}

void add_maps(Chapter& chapter) {
  const auto add = [&](const char* id, const char* title, const Network& network) {
    chapter.figures.push_back(
        {id, title, {"x"}, {"y"}, {}, map_of(kSquare.domain, 100, [&](const TensorGrid& grid) {
           return values_on(network, grid);
         })});
  };
  constexpr double kGain = 10;
  const Network printed = theory::box_network(kSigmoidAsPrinted, kSquare.boxes, kGain);
  Network sum{{2, {4}, Activation::kSigmoid}, printed.parameters};
  sum.parameters.resize(printed.shape.layers()[1].offset);
  sum.parameters.insert(sum.parameters.end(), {1, 1, 1, 1, 0});
  add("figure-2a", "Figure 2a: the first layer's sum y, n = 10", sum);
  add("figure-2c-as-printed", "Figure 2c: the output, as printed", printed);
  add("figure-2c-corrected", "Figure 2c: the output, corrected",
      theory::box_network(kSigmoidCorrected, kSquare.boxes, kGain));
}

}  // namespace

Chapter constructions_chapter(const Experiments& /*experiments*/) {
  Chapter chapter{"Theorem 3.1 and Figure 2: boxes",
                  "Each construction is an ordinary network, measured and exported as a trained "
                  "one is. The box is [-1, 1]^d in "
                  "[-2, 2]^d, or the paper's [0, 1] in [-1, 1] for its ReLU network. The corrected "
                  "sigmoid network has the "
                  "threshold 2d - 1/2 for d + 1/2. The corrected ReLU network has both units of "
                  "every ramp, and the bias 1 - 2d."};
  add_maps(chapter);
  Figure sigmoid{"boxes-sigmoid", "Theorem 3.1: sigmoid networks", {"gain n", true}, kErrorAxis};
  Figure relu{"boxes-relu", "Theorem 3.1: ReLU networks", {"gain n", true}, kErrorAxis};
  chapter.claims = {{"theorem-3.1",
                     "Theorem 3.1",
                     "Two hidden layers of width 2Kd (sigmoid) or 4Kd (ReLU) come as close as we "
                     "like to any sum of K boxes in d "
                     "dimensions. This is tested with the corrected networks.",
                     {}},
                    {"theorem-3.1-sigmoid-as-printed",
                     "Theorem 3.1, proof",
                     "The proof's sigmoid network tends to the box.",
                     {follow(chapter, sigmoid, "as printed", kSigmoidAsPrinted, kInterval),
                      follow(chapter, sigmoid, "as printed", kSigmoidAsPrinted, kSquare)},
                     {},
                     Combine::kCases},
                    {"theorem-3.1-relu-as-printed",
                     "Theorem 3.1, proof",
                     "The proof's ReLU network tends to the indicator of [0, 1].",
                     {follow(chapter, relu, "as printed", kReluAsPrinted, kUnitInterval)}}};
  for (const auto& [name, construction] : {std::pair{"with the fourth unit", kReluWholeRamps},
                                           {"with that unit and a factor n", kReluSmallestRepair},
                                           {"with one unit for each face", kReluFewestUnits}}) {
    const Check check = follow(chapter, relu, name, construction, kUnitInterval);
    chapter.claims.back().remarks.push_back({fmt::format("the same {}", name), check.measured});
  }
  for (const Problem& problem : {kInterval, kSquare, kThreeRectangles, kTwoCuboids}) {
    for (const auto& [figure, construction] :
         {std::pair{&sigmoid, kSigmoidCorrected}, {&relu, kReluCorrected}}) {
      Check check = follow(chapter, *figure, "corrected", construction, problem);
      check.quantity += figure == &relu ? " with ReLU" : " with sigmoid";
      chapter.claims.front().checks.push_back(check);
    }
  }
  chapter.claims.front().checks.push_back(units_for_each_face("sigmoid", kSigmoidCorrected, 2));
  chapter.claims.front().checks.push_back(units_for_each_face("ReLU", kReluCorrected, 4));
  chapter.figures.insert(chapter.figures.end(), {sigmoid, relu});
  return chapter;
}

}  // namespace approxgap::paper
