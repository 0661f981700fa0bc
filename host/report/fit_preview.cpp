#include "host/report/fit_preview.hpp"

#include <fmt/format.h>

namespace approxgap {
namespace {

constexpr int kFirstLinePoints = 500;
constexpr std::size_t kMostLinePoints = 6000;
constexpr int kLineRefinements = 14;
constexpr double kLargestRise = 0.03;  // between neighbours, as a share of a curve's range
constexpr int kMapColumns = 160;
constexpr int kMapRows = 100;

Samples sample_both(const Target& target, const Network& network, const TensorGrid& grid) {
  Samples samples{values_on(target, grid), values_on(network, grid),
                  std::vector<double>(grid.size())};
  std::ranges::transform(samples.network, samples.target, samples.residual.begin(), std::minus());
  return samples;
}

// Five digits are more than a plot shows, and a third of the text.
Json for_plotting(const std::vector<double>& values) {
  Json list = Json::array();
  for (const double value : values)
    list.push_back(std::strtod(fmt::format("{:.5g}", value).c_str(), nullptr));
  return list;
}

Json as_json(const Samples& samples) {
  return {{"target", for_plotting(samples.target)},
          {"network", for_plotting(samples.network)},
          {"residual", for_plotting(samples.residual)}};
}

std::vector<double> refine(const std::vector<double>& xs, const Samples& samples) {
  std::vector<bool> steep(xs.size());
  for (const std::vector<double>* curve : {&samples.target, &samples.network, &samples.residual}) {
    const auto [lowest, highest] = std::ranges::minmax(*curve);
    for (std::size_t k = 1; k < xs.size(); ++k) {
      if (std::abs((*curve)[k] - (*curve)[k - 1]) > kLargestRise * (highest - lowest))
        steep[k] = true;
    }
  }
  std::vector<double> finer;
  for (std::size_t k = 0; k < xs.size(); ++k) {
    if (steep[k]) finer.push_back(0.5 * (xs[k - 1] + xs[k]));
    finer.push_back(xs[k]);
  }
  return finer;
}

}  // namespace

LinePreview preview_line(const Target& target, const Network& network, const Point& through) {
  const Box box = target.domain().box;
  std::vector<double> xs = box.cell_centres(0, kFirstLinePoints);
  xs.insert(xs.begin(), box.lower[0]);
  xs.push_back(box.upper[0]);
  TensorGrid grid = TensorGrid::at(through, box.dimensions);
  for (int round = 0;; ++round) {
    grid.axes[0] = xs;
    const Samples samples = sample_both(target, network, grid);
    std::vector<double> finer = refine(xs, samples);
    if (round == kLineRefinements || finer.size() > kMostLinePoints) return {xs, samples};
    xs = std::move(finer);
  }
}

Json preview_fit(const Target& target, const Network& network) {
  const Domain domain = target.domain();
  const Box& box = domain.box;
  // The line lies at the last time, and through the middle of space.
  Point fixed{};
  TensorGrid grid;
  std::vector<std::string> positions;
  for (int axis = 1; axis < box.dimensions; ++axis) {
    fixed[axis] = domain.is_time(axis) ? box.upper[axis] : box.middle(axis);
    grid.axes[axis] = {&fixed[axis], 1};
    positions.push_back(fmt::format("{} = {}", domain.axis_name(axis), fixed[axis]));
  }
  const LinePreview line = preview_line(target, network, fixed);
  Json preview{{"line", as_json(line.samples)}};
  preview["line"].update({{"x", line.xs}, {"at", positions}});
  if (box.dimensions == 1) return preview;

  const std::vector<double> xs = box.cell_centres(0, kMapColumns);
  const std::vector<double> ys = box.cell_centres(1, kMapRows);
  grid.axes[0] = xs;
  grid.axes[1] = ys;
  preview["map"] = {{"columns", kMapColumns},
                    {"rows", kMapRows},
                    {"x", {box.lower[0], box.upper[0]}},
                    {"y", {box.lower[1], box.upper[1]}},
                    {"x_name", "x"},
                    {"y_name", domain.axis_name(1)},
                    {"at", std::vector(positions.begin() + 1, positions.end())}};
  preview["map"].update(as_json(sample_both(target, network, grid)));
  return preview;
}

}  // namespace approxgap
