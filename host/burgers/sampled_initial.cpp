#include "host/burgers/sampled_initial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/common/bad_input.hpp"

namespace approxgap::burgers {
namespace {

constexpr std::size_t kMostNodes = 65537;
constexpr std::size_t kWidestStencil = 12;

// From the cell outwards, on alternate sides for as long as both have nodes.
std::vector<std::size_t> stencil_of(std::size_t cell, std::size_t count) {
  std::vector<std::size_t> nodes;
  for (std::size_t reach = 0; nodes.size() < std::min(kWidestStencil, count); ++reach) {
    if (reach <= cell) nodes.push_back(cell - reach);
    if (cell + 1 + reach < count) nodes.push_back(cell + 1 + reach);
  }
  nodes.resize(std::min(kWidestStencil, count));
  return nodes;
}

void repeat_around(std::vector<double>& column, double shift) {
  const std::vector<double> own = column;
  const std::size_t count = std::min(kWidestStencil / 2, own.size());
  for (std::size_t k = 0; k < count; ++k) {
    column.push_back(own[k] + shift);
    column.insert(column.begin(), own[own.size() - 1 - k] - shift);
  }
}

}  // namespace

SampledInitial::SampledInitial(std::vector<double> xs, std::vector<double> values, double x_min,
                               double x_max, bool is_periodic)
    : xs_(std::move(xs)) {
  if (xs_.size() < 2 || xs_.size() > kMostNodes)
    throw BadInput(
        fmt::format("the initial data must have 2 to {} nodes, not {}", kMostNodes, xs_.size()));
  const double first_gap = xs_[1] - xs_[0];
  const double last_gap = xs_.back() - xs_[xs_.size() - 2];
  const double before = (xs_.front() - x_min) / first_gap;
  const double after = (x_max - xs_.back()) / last_gap;
  constexpr double kRounding = 1e-3;  // of a cell
  if (!(std::min(before, after) > -kRounding && std::max(before, after) < 1.5)) {
    throw BadInput(fmt::format(
        "the initial data run from x = {} to {}, which does not fit the interval from {} to {}",
        xs_.front(), xs_.back(), x_min, x_max));
  }
  if (is_periodic && before + after > 2 * kRounding) {
    repeat_around(xs_, x_max - x_min);
    repeat_around(values, 0);
  }
  const auto [lowest, highest] = std::ranges::minmax(values);
  for (std::size_t cell = 0; cell + 1 < xs_.size(); ++cell)
    fit_cell(cell, values, 1e-7 * (highest - lowest));
  edges_ = {x_min};
  std::ranges::copy_if(xs_, std::back_inserter(edges_), [&](double x) {
    return x > x_min + kRounding * first_gap && x < x_max - kRounding * last_gap;
  });
  edges_.push_back(x_max);
}

void SampledInitial::fit_cell(std::size_t cell, const std::vector<double>& values, double noise) {
  Cell& own = cells_.emplace_back();
  for (const std::size_t node : stencil_of(cell, xs_.size())) {
    own.nodes.push_back(xs_[node]);
    own.coefficients.push_back(values[node]);
  }
  std::vector<double>& c = own.coefficients;
  std::vector<double> sizes{0};  // of the terms, in the middle of the cell
  double product = 1;
  for (std::size_t order = 1; order < c.size(); ++order) {
    for (std::size_t k = c.size() - 1; k >= order; --k)
      c[k] = (c[k] - c[k - 1]) / (own.nodes[k] - own.nodes[k - order]);
    product *= 0.5 * (xs_[cell] + xs_[cell + 1]) - own.nodes[order - 1];
    sizes.push_back(std::abs(c[order] * product));
  }
  for (std::size_t terms : {kWidestStencil, kWidestStencil / 2}) {
    terms = std::min(terms, c.size());
    const double last = std::max(sizes[terms - 1], sizes[terms - 2]);
    if (last > std::max(noise, 1e-3 * *std::max_element(sizes.begin(), sizes.begin() + terms)))
      continue;
    c.resize(terms);
    doubt_ = std::max(doubt_, last);
    return;
  }
  doubt_ = std::max(doubt_, sizes[std::min<std::size_t>(2, sizes.size() - 1)]);
  c.resize(2);
}

double SampledInitial::operator()(double x) const {
  const Cell& cell = cells_[std::upper_bound(xs_.begin() + 1, xs_.end() - 1, x) - xs_.begin() - 1];
  double sum = 0;
  for (std::size_t k = cell.coefficients.size(); k-- > 0;)
    sum = sum * (x - cell.nodes[k]) + cell.coefficients[k];
  return sum;
}

}  // namespace approxgap::burgers
