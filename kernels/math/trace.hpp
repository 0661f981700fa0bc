// A network along a straight segment: its values at seven nodes, and an estimate of how far it
// may stray between them unseen. Samples alone miss a narrow spike; the units that make it cannot
// hide, because their inputs sweep through the activation's transition between two nodes.
#pragma once

#include "kernels/math/activations.hpp"

namespace approxgap {

constexpr int kMaxInputs = 3;
constexpr int kTraceNodes = 7;

// The Kronrod extension of the four-point Lobatto rule, on [0, 1].
APPROXGAP_INLINE constexpr double trace_node(int index) {
  constexpr double kNodes[kTraceNodes] = {
      0, 0.09175170953613698, 0.27639320225002106, 0.5, 0.7236067977499789, 0.908248290463863, 1};
  return kNodes[index];
}
constexpr double kWidestNodeGap = 0.2237;

struct Segment {
  double from[kMaxInputs];
  double to[kMaxInputs];
};

// One input, unit or output along a segment.
template <class V>
struct Trace {
  V values[kTraceNodes];
  // Squared, because the units' shares add in quadrature: a strict bound would grow
  // exponentially with depth and never let the refinement end.
  V unseen_squared;
};

template <class V>
APPROXGAP_INLINE Trace<V> trace_input(const V& from, const V& to) {
  Trace<V> trace;
  APPROXGAP_UNROLL
  for (int k = 0; k < kTraceNodes; ++k) {
    trace.values[k] = mul_add(splat<V>(trace_node(k)), to - from, from);
  }
  trace.unseen_squared = splat<V>(0);
  return trace;
}

// Consecutive units, which share their loads. Each has a weight for each input, then its bias.
template <class V, int kUnits, class LoadInput>
APPROXGAP_INLINE void trace_sums(const double* weights, int inputs, const LoadInput& load,
                                 Trace<V> (&sums)[kUnits]) {
  APPROXGAP_UNROLL
  for (int unit = 0; unit < kUnits; ++unit) {
    APPROXGAP_UNROLL
    for (V& value : sums[unit].values) value = V(weights[unit * (inputs + 1) + inputs]);
    sums[unit].unseen_squared = splat<V>(0);
  }
  for (int i = 0; i < inputs; ++i) {
    const Trace<V>& input = load(i);
    APPROXGAP_UNROLL
    for (int unit = 0; unit < kUnits; ++unit) {
      const V weight(weights[unit * (inputs + 1) + i]);
      Trace<V>& sum = sums[unit];
      APPROXGAP_UNROLL
      for (int k = 0; k < kTraceNodes; ++k)
        sum.values[k] = mul_add(weight, input.values[k], sum.values[k]);
      sum.unseen_squared = mul_add(weight * weight, input.unseen_squared, sum.unseen_squared);
    }
  }
}

template <class V, class LoadInput>
APPROXGAP_INLINE Trace<V> trace_sum(const double* weights, int inputs, const LoadInput& load) {
  Trace<V> sums[1];
  trace_sums(weights, inputs, load, sums);
  return sums[0];
}

template <class Act, class V>
APPROXGAP_INLINE V unseen_after_activation(const Trace<V>& sum) {
  const V zero = splat<V>(0);
  const V rise = sum.values[kTraceNodes - 1] - sum.values[0];
  V low = sum.values[0];
  V high = low;
  V bow = zero;
  APPROXGAP_UNROLL
  for (int k = 1; k < kTraceNodes; ++k) {
    const V off_chord = sum.values[k] - mul_add(splat<V>(trace_node(k)), rise, sum.values[0]);
    bow = larger(bow, larger(off_chord, -off_chord));
    low = smaller(low, sum.values[k]);
    high = larger(high, sum.values[k]);
  }
  const V spread = high - low;
  // A curved input peaks between nodes; a parabola does so by at most 5% of its bow.
  const V overshoot = splat<V>(0.25) * bow;
  const V inherited = square_root(sum.unseen_squared);
  low = low - (inherited + overshoot);
  high = high + (inherited + overshoot);

  const V swing =
      Act::kIsMonotone ? Act::apply(high) - Act::apply(low) : smaller(high - low, splat<V>(2));
  if constexpr (Act::kHasKink) {
    const V corner = mul_add(splat<V>(kWidestNodeGap / 4), spread, overshoot);
    return smaller(swing, inherited + smaller(corner, larger(-low, zero)));
  } else {
    // Up to this spread the nodes lie closer together than half the width of any bump.
    const V resolved_spread = splat<V>(2 / Act::kMaxSlope);
    return if_positive(spread - resolved_spread, swing,
                       smaller(swing, splat<V>(Act::kMaxSlope) * inherited));
  }
}

template <class Act, class V>
APPROXGAP_INLINE void trace_activate(Trace<V>& unit) {
  const V unseen = unseen_after_activation<Act>(unit);
  unit.unseen_squared = unseen * unseen;
  APPROXGAP_UNROLL
  for (V& value : unit.values) value = Act::apply(value);
}

}  // namespace approxgap
