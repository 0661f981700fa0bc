#include "kernels/sample_pass.hpp"

namespace approxgap {

PassLayout::PassLayout(const Shape& shape)
    : activation(shape.activation),
      layers(shape.layers()),
      parameter_count(shape.parameter_count()),
      rows(pass_rows(shape)) {
  const int deltas = kDeltas * rows;
  int row = 0;
  for (const Layer& layer : layers) {
    const int next = row + layer.inputs + 1;
    for (int output = 0; output < layer.outputs; ++output) {
      for (int input = row; input < next; ++input)
        factors.push_back({deltas + next + output, input});
    }
    row = next;
  }
  factors.push_back({deltas, shape.inputs});
  factors.push_back({deltas, deltas});
}

}  // namespace approxgap
