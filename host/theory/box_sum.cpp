#include "host/theory/box_sum.hpp"

#include <set>

namespace approxgap::theory {

BoxSum::BoxSum(const Box& domain, std::vector<RaisedBox> boxes, std::vector<double> margins)
    : domain_(domain), boxes_(std::move(boxes)), margins_(std::move(margins)) {
  margins_.push_back(0);
}

void BoxSum::sample(const TensorGrid& grid, std::span<double> values) const {
  grid.for_each([&](std::size_t index, const Point& point) {
    values[index] = 0;
    for (const auto& [box, height] : boxes_) {
      bool inside = true;
      for (int axis = 0; axis < box.dimensions; ++axis)
        inside = inside && box.lower[axis] <= point[axis] && point[axis] <= box.upper[axis];
      if (inside) values[index] += height;
    }
  });
}

std::vector<Box> BoxSum::pieces() const {
  std::vector<Box> pieces{domain_};
  for (int axis = 0; axis < domain_.dimensions; ++axis) {
    std::set<double> cuts{domain_.upper[axis]};
    for (const RaisedBox& each : boxes_) {
      for (const double margin : margins_) {
        for (const double face : {each.box.lower[axis], each.box.upper[axis]})
          cuts.insert({face - margin, face + margin});
      }
    }
    std::erase_if(
        cuts, [&](double cut) { return cut <= domain_.lower[axis] || cut > domain_.upper[axis]; });
    std::vector<Box> finer;
    for (Box piece : pieces) {
      for (const double cut : cuts) {
        piece.upper[axis] = cut;
        finer.push_back(piece);
        piece.lower[axis] = cut;
      }
    }
    pieces = std::move(finer);
  }
  return pieces;
}

}  // namespace approxgap::theory
