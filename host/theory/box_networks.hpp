// The networks of Theorem 3.1, which should tend to a sum of boxes as their gain n grows.
#pragma once

#include "host/measure/meter.hpp"
#include "host/theory/box_sum.hpp"

namespace approxgap::theory {

// With y the sum of the first layer's units over the 2d faces, s the sigmoid and r the ReLU:
enum class Construction {
  kSigmoidAsPrinted,    // s(n (y - d - 1/2))
  kSigmoidCorrected,    // s(n (y - 2d + 1/2))
  kReluAsPrinted,       // r(y - 2d + 1/n), with a unit missing from each upper face's ramp
  kReluWholeRamps,      // the same with that unit
  kReluSmallestRepair,  // and with the output times n
  kReluCorrected,       // r(y - 2d + 1)
  kReluFewestUnits,     // r(1 - n (the distances outside the faces)), with one unit for each
};

Network box_network(Construction construction, std::span<const RaisedBox> boxes, double gain);

// On the CPU, to this relative tolerance.
Measurement box_network_error(Construction construction, const Box& domain,
                              const std::vector<RaisedBox>& boxes, double gain, double tolerance);

}  // namespace approxgap::theory
