// Takes samples forwards and back through a network of any shape, in any number format, and leaves
// each one's units in memory. A sample's derivative by a parameter is then the product of two of
// those rows. Levenberg-Marquardt and the emulated precisions are built on this, on every device.
#pragma once

#include <type_traits>

#include "kernels/shape.hpp"

namespace approxgap {

// A plane has a row for each layer's inputs, each time followed by one for the bias, and then one
// for the output. Rates and bends are first and second derivatives along a direction in the
// parameters.
enum Plane { kValues, kDeltas, kSlopes, kRates, kBends, kPlaneCount };

// An emulated precision sums the samples of such a tile pairwise, and then the tiles in turn.
constexpr int kPassTileSamples = 128;

// What the output's delta is: none, 2 * residual, 1, or the output's bend.
enum class PassGoal { kResidual, kGradient, kJacobian, kCurvature };

struct PassNetwork {
  Activation activation;
  const Layer* layers;
  int layer_count;
  int rows;  // in a plane
};

struct PassJob {
  PassNetwork network;
  NumberFormat format;
  PassGoal goal;
  const double* parameters;
  const double* direction = nullptr;  // for the curvature
};

// Two rows, counted through all planes.
struct Factors {
  int left;
  int right;
};

inline int pass_rows(const Shape& shape) {
  return shape.inputs + shape.hidden_units() + static_cast<int>(shape.hidden.size()) + 2;
}

// What a host prepares for the passes of one shape.
struct PassLayout {
  explicit PassLayout(const Shape& shape);

  [[nodiscard]] PassNetwork network(const Layer* layers_on_device) const {
    return {activation, layers_on_device, static_cast<int>(layers.size()), rows};
  }

  Activation activation;
  std::vector<Layer> layers;
  int parameter_count;
  int rows;
  std::vector<Factors> factors;  // for each parameter, then the residual, then its square
};

// One column of rows that lie `stride` apart.
template <class T>
struct Column {
  T* data;
  long long stride;

  APPROXGAP_INLINE T* operator[](int row) const { return data + row * stride; }
};

template <class V, bool kRounds>
class SamplePass {
 public:
  APPROXGAP_INLINE SamplePass(const PassJob& job, Column<double> planes)
      : job_(job), planes_(planes) {}

  // Lanes that are not `live` get no residual and no deltas.
  APPROXGAP_INLINE void run(Column<const double> node, const V& live) const {
    const int inputs = job_.network.layers[0].inputs;
    const int output = job_.network.rows - 1;
    for (int i = 0; i < inputs; ++i) put(kValues, i, rounded_from(node[i]));
    forward();
    const V residual = raw(get(kValues, output) - rounded_from(node[inputs]));
    // The inputs need no deltas, which leaves their first row free.
    store_lanes(if_positive(live, residual, V(0.0)), at(kDeltas, 0));
    if (job_.goal == PassGoal::kResidual) return;

    V delta(1.0);
    if (job_.goal == PassGoal::kGradient) delta = residual + residual;
    if (job_.goal == PassGoal::kCurvature) delta = SamplePass<V, false>(job_, planes_).bend();
    store_lanes(if_positive(live, delta, V(0.0)), at(kDeltas, output));
    // The curvature is the solver's own, and is not rounded.
    if (kRounds && job_.goal == PassGoal::kCurvature)
      return SamplePass<V, false>(job_, planes_).backward();
    backward();
  }

  // The output's second derivative along the direction.
  [[nodiscard]] APPROXGAP_INLINE V bend() const {
    for (int l = 0, row = 0; l < job_.network.layer_count; ++l) {
      const Layer layer = job_.network.layers[l];
      const int next = row + layer.inputs + 1;
      for (int o = 0; o < layer.outputs; ++o) {
        const double* weights = job_.parameters + layer.offset + o * (layer.inputs + 1);
        const double* change = job_.direction + layer.offset + o * (layer.inputs + 1);
        V rate = add_terms(V(change[layer.inputs]), {change, 1}, kValues, row, layer.inputs);
        V bent(0.0);
        if (l > 0) {
          rate = add_terms(rate, {weights, 1}, kRates, row, layer.inputs);
          bent = add_terms(bent, {change, 1}, kRates, row, layer.inputs);
          bent = add_terms(bent + bent, {weights, 1}, kBends, row, layer.inputs);
        }
        put(kRates, next + o, rate);
        put(kBends, next + o, bent);
      }
      row = next;
      if (l + 1 < job_.network.layer_count) activate_bends(row, layer.outputs);
    }
    return get(kBends, job_.network.rows - 1);
  }

  APPROXGAP_INLINE void backward() const {
    for (int l = job_.network.layer_count - 1, next = job_.network.rows - 1; l > 0; --l) {
      const Layer layer = job_.network.layers[l];
      const int row = next - layer.inputs - 1;
      for (int i = 0; i < layer.inputs; ++i) {
        const Number sum =
            add_terms(number(V(0.0)), {job_.parameters + layer.offset + i, layer.inputs + 1},
                      kDeltas, next, layer.outputs);
        put(kDeltas, row + i, sum * get(kSlopes, row + i));
      }
      next = row;
    }
  }

 private:
  using Number = std::conditional_t<kRounds, Rounded<V>, V>;

  APPROXGAP_INLINE void forward() const {
    for (int l = 0, row = 0; l < job_.network.layer_count; ++l) {
      const Layer layer = job_.network.layers[l];
      const int next = row + layer.inputs + 1;
      put(kValues, next - 1, Number(1.0));
      const double* weights = job_.parameters + layer.offset;
      for (int o = 0; o < layer.outputs; ++o, weights += layer.inputs + 1) {
        put(kValues, next + o,
            add_terms(number(V(weights[layer.inputs])), {weights, 1}, kValues, row, layer.inputs));
      }
      row = next;
      if (l + 1 < job_.network.layer_count) activate(row, layer.outputs);
    }
  }

  APPROXGAP_INLINE void activate(int first, int count) const {
    visit_activation(job_.network.activation, [&](auto type) {
      using Act = decltype(type);
      for (int row = first; row < first + count; ++row) {
        const Number sum = get(kValues, row);
        const Number output = Act::apply(sum);
        put(kValues, row, output);
        if (job_.goal == PassGoal::kResidual) continue;
        if constexpr (Act::kNeedsInput) {
          put(kSlopes, row, Act::slope(sum));
        } else {
          put(kSlopes, row, Act::backward(Number(1.0), output));
        }
      }
    });
  }

  APPROXGAP_INLINE void activate_bends(int first, int count) const {
    visit_activation(job_.network.activation, [&](auto type) {
      for (int row = first; row < first + count; ++row) {
        const V slope = get(kSlopes, row);
        const V rate = get(kRates, row);
        const V own = decltype(type)::bend(get(kValues, row), slope) * rate * rate;
        put(kRates, row, slope * rate);
        put(kBends, row, mul_add(slope, get(kBends, row), own));
      }
    });
  }

  [[nodiscard]] APPROXGAP_INLINE Number add_terms(const Number& start, Column<const double> weights,
                                                  Plane plane, int first, int count) const {
    V sum = raw(start);
    const double* term = at(plane, first);
    for (int k = 0; k < count; ++k, term += planes_.stride) {
      sum = raw(mul_add(number(V(*weights[k])), number(load_lanes<V>(term)), number(sum)));
    }
    return number(sum);
  }

  [[nodiscard]] APPROXGAP_INLINE double* at(Plane plane, int row) const {
    return planes_[plane * job_.network.rows + row];
  }
  [[nodiscard]] APPROXGAP_INLINE Number get(Plane plane, int row) const {
    return number(load_lanes<V>(at(plane, row)));
  }
  APPROXGAP_INLINE void put(Plane plane, int row, const Number& value) const {
    store_lanes(raw(value), at(plane, row));
  }

  [[nodiscard]] APPROXGAP_INLINE Number number(const V& value) const {
    if constexpr (kRounds) {
      return {value, job_.format};
    } else {
      return value;
    }
  }
  APPROXGAP_INLINE static V raw(const V& value) { return value; }
  APPROXGAP_INLINE static V raw(const Rounded<V>& value) { return value.value; }
  APPROXGAP_INLINE Number rounded_from(const double* values) const {
    const V value = load_lanes<V>(values);
    return number(kRounds ? round_to_format(value, job_.format) : value);
  }

  PassJob job_;
  Column<double> planes_;
};

// The parameters are in the job's format already.
template <class V>
APPROXGAP_NOT_INLINE void run_pass(const PassJob& job, Column<double> planes,
                                   Column<const double> node, const V& live) {
  if (job.format.is_fp64()) return SamplePass<V, false>(job, planes).run(node, live);
  SamplePass<V, true>(job, planes).run(node, live);
}

}  // namespace approxgap
