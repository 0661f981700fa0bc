// The quadrature of a network's residual over one box: the tensor product of the seven-point
// Lobatto-Kronrod rule, which is exact to degree 9 and has nodes on the faces.
#pragma once

#include <vector>

#include "host/targets/target.hpp"

namespace approxgap {

struct Cell {
  // An axis of zero width is not integrated over; `weight` then stands for its measure.
  Box box;
  double weight = 1;
  int slice = -1;  // which slice of a larger cell this is part of, if any

  // Set by integrate_cell.
  int roughest_axis = 0;
  double residual = 0;  // the integral of network - target
  double squares = 0;   // the integral of its square
  double error = 0;     // an estimate of the error in `squares`
  double peak = 0;      // the largest residual at a node
  Point peak_at{};
};

// Adds the segments along which integrate_cell needs the network.
void append_segments(const Box& box, std::vector<Segment>& segments);

// Returns how many of `traces` belonged to this cell.
std::size_t integrate_cell(Cell& cell, const Target& target, const Trace<double>* traces);

}  // namespace approxgap
