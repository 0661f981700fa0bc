// Where the tensor kernel keeps a model's parameters. Its gradient and moments lie the same way, so
// that every access is a whole quad and the update need not know the shape.
#pragma once

#include "kernels/cuda/device/fragments.hpp"
#include "kernels/cuda/device/quad.hpp"

namespace approxgap::gpu {

// Units go in groups. The weights that pad a layer to whole groups are zero, and stay so.
constexpr int kGroupUnits = kFragmentRows;
constexpr int kFragmentValues = kFragmentRows * kFragmentTerms;
constexpr int kSquareValues = kGroupUnits * kGroupUnits;

APPROXGAP_INLINE constexpr int padded_units(int units) { return round_up(units, kGroupUnits); }

// A layer's outputs, and their slopes where the activation needs those.
APPROXGAP_INLINE constexpr int layer_rows(int units, bool has_slopes) {
  return padded_units(units) * (has_slopes ? 2 : 1);
}

// The weights between two groups make a square. One quad of it has those from inputs 2 * pair and
// the next, to outputs `row` and `row` + 8. The exclusive or spreads a warp's quads over the banks
// of shared memory, whether it takes the square as it is or transposed.
APPROXGAP_INLINE constexpr int quad_in_square(int row, int pair) {
  return pair / 4 * kFragmentValues + kQuad * ((4 * row + pair % 4) ^ (row & 6));
}

enum class LayerKind { kFirst, kInner, kOutput };

// The weights, then the biases.
struct TensorLayout {
  LayerKind kind;
  int inputs;
  int outputs;

  [[nodiscard]] APPROXGAP_INLINE constexpr int weights() const {
    return (kind == LayerKind::kFirst ? inputs : padded_units(inputs)) *
           (kind == LayerKind::kOutput ? 1 : padded_units(outputs));
  }

  [[nodiscard]] APPROXGAP_INLINE constexpr int values() const {
    return weights() + (kind == LayerKind::kOutput ? kQuad : padded_units(outputs));
  }

  // Input number `inputs` is the bias.
  [[nodiscard]] APPROXGAP_INLINE constexpr int place(int output, int input) const {
    if (input == inputs) return weights() + output;
    if (kind == LayerKind::kFirst) return input * padded_units(outputs) + output;
    if (kind == LayerKind::kOutput) return input;
    return output / kGroupUnits * kGroupUnits * padded_units(inputs) +
           input / kGroupUnits * kSquareValues +
           quad_in_square(output % 8, input % kGroupUnits / 2) + input % 2 * 2 +
           output % kGroupUnits / 8;
  }
};

}  // namespace approxgap::gpu
