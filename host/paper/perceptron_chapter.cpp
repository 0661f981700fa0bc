#include <fmt/format.h>

#include <numeric>

#include "host/paper/chapter.hpp"
#include "host/theory/linear_algebra.hpp"
#include "host/theory/perceptron.hpp"
#include "host/theory/reconstruction.hpp"

namespace approxgap::paper {
namespace {

using namespace theory;
using enum Relation;

double relu(double sum) { return Relu::apply(sum); }

Reading count(std::size_t number) { return {static_cast<double>(number)}; }

// Three lines make seven cells. The second layer picks four of them, and the third joins those.
void add_maps(Chapter& chapter) {
  const Units lines{{0, 1, 0.3}, {0.87, -0.5, 0.3}, {-0.87, -0.5, 0.3}};
  const std::vector<Units> layers{
      lines, one_hot_layer({{1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}), {{1, 1, 1, 1, -0.5}}};
  for (std::size_t depth = 1; depth <= layers.size(); ++depth) {
    const Map map = map_of({2, {-1.5, -1.5}, {1.5, 1.5}}, 120, [&](const TensorGrid& grid) {
      Points points;
      grid.for_each([&](std::size_t /*index*/, const Point& point) {
        points.push_back({point[0], point[1]});
      });
      for (const Units& layer : std::span(layers).first(depth))
        points = through_layer(layer, points);
      const std::vector<int> classes = classes_of(points);
      return Vector(classes.begin(), classes.end());
    });
    chapter.figures.push_back({fmt::format("figure-6-layer-{}", depth),
                               fmt::format("Figures 4 to 6: {} patterns after layer {}",
                                           std::ranges::max(map.values) + 1, depth),
                               {"x"},
                               {"y"},
                               {},
                               map});
  }
}

void add_patterns(Chapter& chapter) {
  constexpr int kNetworks = 100;
  constexpr int kDepth = 6;
  constexpr int kWidth = 8;
  Curve thresholds{"threshold units", {}};
  Curve signs{"which ReLU units are active", {}};
  for (int layer = 1; layer <= kDepth; ++layer) {
    for (Curve* curve : {&thresholds, &signs})
      curve->points.push_back({static_cast<double>(layer), 0, 0, 0});
  }
  std::size_t splits = 0;
  for (int seed = 0; seed < kNetworks; ++seed) {
    Draws draws(seed);
    Points binary = draws.vectors(300, 2);
    Points real = binary;
    for (int layer = 0; layer < kDepth; ++layer) {
      const Points next = through_layer(draws.units_through(binary, kWidth), binary);
      const Units units = draws.units_through(real, kWidth);
      const Points next_real = through_layer(units, real, relu);
      splits += count_splits(binary, next) + count_splits(real, next_real);
      thresholds.points[layer].y += static_cast<double>(count_distinct(next)) / kNetworks;
      signs.points[layer].y +=
          static_cast<double>(count_distinct(through_layer(units, real))) / kNetworks;
      binary = next;
      real = next_real;
    }
  }
  for (Curve* curve : {&thresholds, &signs}) {
    for (CurvePoint& point : curve->points) point.low = point.high = point.y;
  }
  chapter.figures.push_back({"patterns",
                             "Theorem 5.1: patterns of 300 points, mean of 100 networks",
                             {"layer"},
                             {"distinct patterns"},
                             {thresholds, signs}});
  chapter.claims.push_back(
      {"theorem-5.1",
       "Theorem 5.1, Lemma 5.1",
       "Points that one layer merges, no later layer can separate.",
       {{"the groups of merged points that a layer splits, in 100 threshold and 100 ReLU networks",
         count(splits), kAtMost, 0}}});
}

void add_cells(Chapter& chapter) {
  Claim claim{"cell-count",
              "Figure 6",
              "Three lines cut the plane into seven cells; in general, L planes make the sum of "
              "C(L, i) for i up to d.",
              {}};
  for (const auto& [dimensions, planes] : {std::pair{2, 3}, {1, 5}, {2, 8}, {3, 7}}) {
    claim.checks.push_back(
        {fmt::format("the cells of {} random planes in {} dimensions", planes, dimensions),
         count(count_cells(Draws(planes).vectors(planes, dimensions + 1))), kNear,
         static_cast<double>(most_cells(planes, dimensions))});
  }
  chapter.claims.push_back(claim);
}

// On a sample of the Ackley function, behind one random first layer.
void add_depth(Chapter& chapter, const Target& ackley) {
  constexpr int kFirstWidth = 6;
  Draws draws(1);
  const Points points = draws.vectors(1000, 2);
  Vector values;
  for (const Vector& point : points) values.push_back(value_at(ackley, {point[0], point[1]}));
  const Points first = through_layer(draws.units_through(points, kFirstWidth), points);
  const double bound = class_mean_residual(first, values);
  const Points patterns = through_layer(one_hot_layer(first), first);
  const double one_hot = best_linear_residual(patterns, values);
  double least = kInfinity;
  Points deeper = first;
  for (int depth = 2; depth <= 8; ++depth) {
    deeper = through_layer(draws.units_through(deeper, 32), deeper);
    least = std::min(least, best_linear_residual(deeper, values));
  }
  const auto lit_alone = std::ranges::count(patterns, 1.0, [](const Vector& units) {
    return std::accumulate(units.begin(), units.end(), 0.0);
  });
  chapter.claims.push_back(
      {"one-hot-layer",
       "Section 5.2",
       "A second layer of up to 2^L units can give each cell of the first a value of its own.",
       {{"its best error over that of the cells' means", {one_hot / bound}, kNear, 1, 1e-9},
        {"the points, of 1000, on which exactly one unit fires", count(lit_alone), kNear, 1000}},
       {{"its units, for L = 6", count(patterns.front().size())}}});
  chapter.claims.push_back(
      {"first-layer-bound",
       "Section 5.1",
       "No depth takes a threshold network's error under what its first layer allows.",
       {{"the least error at depths 2 to 8 over that of the cells' means",
         {least / bound},
         kAtLeast,
         1,
         1e-9}}});
}

void add_bounds(Chapter& chapter, const Target& ackley) {
  Figure figure{"first-layer-bound",
                "Section 5: the least error of threshold networks, at any depth",
                {"first-layer width L", true},
                kErrorAxis};
  const std::vector<double> widths{1, 3, 7, 15, 31};
  for (const std::string formula : {"x", "sin(4*pi*x)"}) {
    const auto target = make_target({{"name", std::string("expression")}, {"expression", formula}});
    const std::vector<double> errors =
        best_threshold_errors(*target, static_cast<int>(widths.back()));
    figure.curves.push_back(
        curve_of(formula + ", with the best thresholds", widths,
                 [&](double width) { return errors[static_cast<int>(width)]; }));
  }
  figure.curves.push_back(
      curve_of("Ackley, with even cells", {6, 14, 30, 62, 126}, [&](double width) {
        const std::vector<double> edges = even_steps(-1, 1, static_cast<int>(width) / 2 + 2);
        return cell_average_error(ackley, {edges, edges}).value;
      }));
  chapter.figures.push_back(figure);
}

void add_relu(Chapter& chapter) {
  constexpr int kPoints = 200;
  Draws draws(2);
  const Points points = draws.vectors(kPoints, 2);
  Vector labels = draws.vectors(1, kPoints)[0];
  std::ranges::transform(labels, labels.begin(), threshold);
  const Network network = relu_interpolant(points, labels);
  Vector outputs;
  for (const Vector& point : points)
    outputs.push_back(values_on(network, TensorGrid::at({point[0], point[1]}, 2))[0]);
  const Units first{{network.parameters.begin(), network.parameters.begin() + 3}};
  const Reading by_relu = count(count_distinct(through_layer(first, points, relu)));
  const Reading by_thresholds =
      count(count_distinct(through_layer(draws.units_through(points, 8), points)));
  chapter.networks.emplace("relu-one-first-unit", network);
  chapter.claims.push_back({"first-layer-width",
                            "Corollary 5.1",
                            "A narrow first layer cannot isolate many points, whatever follows it.",
                            {{"the points, of 200 in the plane, that 8 threshold units tell apart",
                              by_thresholds, kAtMost, static_cast<double>(most_cells(8, 2))},
                             {"the same for one ReLU unit", by_relu, kAtMost, kPoints - 1}},
                            {},
                            Combine::kCases});
  chapter.claims.push_back(
      {"theorem-5.2",
       "Theorem 5.2",
       "If L ReLU units isolate a set, a network with a first layer of L can fit any labels on it. "
       "This is tested at L = 1, "
       "where it sets no limit.",
       {{"the residual on 200 random labels", {distance(outputs, labels)}, kAtMost, 1e-6},
        {"the points that the one unit tells apart", by_relu, kNear, kPoints}}});
}

}  // namespace

Chapter perceptron_chapter(const Experiments& experiments) {
  Chapter chapter{"Section 5, Figures 4 to 6: width and depth",
                  "A set is isolable by a map if no two of its points have the same image. A "
                  "threshold network is constant on "
                  "the cells of its first layer. A ReLU unit passes a real number on, so one along "
                  "a generic direction already "
                  "isolates any finite set. Random units pass between two of their inputs; the "
                  "output layer is by least squares."};
  const Target& ackley = experiments.at("ackley").target();
  add_maps(chapter);
  add_patterns(chapter);
  add_cells(chapter);
  add_depth(chapter, ackley);
  add_bounds(chapter, ackley);
  add_relu(chapter);
  return chapter;
}

}  // namespace approxgap::paper
