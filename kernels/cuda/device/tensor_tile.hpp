// Takes a tile of samples forwards and back through a network, on a team of warps. A warp owns
// whole groups of units, so their sums over the tile, for the biases and the two thin layers, never
// leave it. A unit's delta replaces its output in shared memory.
#pragma once

#include "kernels/cuda/device/warp_products.hpp"
#include "kernels/cuda/device/warp_residuals.hpp"
#include "kernels/math/activations.hpp"

namespace approxgap::gpu {

// What is the same for all layers. kBits is that of round_operand.
template <class Scalar, class ActivationOfUnits, int kOperandBits, int kTeamWarps, int kCoordinates>
struct TensorTeam {
  using T = Scalar;
  using Act = ActivationOfUnits;
  static constexpr int kBits = kOperandBits;
  static constexpr int kWarps = kTeamWarps;
  static constexpr int kInputs = kCoordinates;

  const T* parameters;
  T* gradient;
  T* rows;
  T* samples;  // the warp's own rows: the coordinates, then the targets and later their deltas
  int warp;
  OutputRow tile;
  bool accumulate;

  // Teams keep in step, so the block's barrier serves.
  template <class Block>
  APPROXGAP_INLINE static void barrier(Block& block) {
    if constexpr (kWarps == 1) {
      block.warp_barrier();
    } else {
      block.barrier();
    }
  }

  [[nodiscard]] APPROXGAP_INLINE T parameter(int place) const {
    return round_operand(parameters[place], kBits);
  }

  APPROXGAP_INLINE void add_to_gradient(int place, T sum) const {
    gradient[place] = accumulate ? gradient[place] + sum : sum;
  }

  // From the four lanes that share a unit.
  template <class Block>
  APPROXGAP_INLINE void add_shares_to_gradient(Block& block, int place, T share) const {
    share += block.shuffle_xor(share, 1);
    share += block.shuffle_xor(share, 2);
    if (block.rank() % 4 == 0) add_to_gradient(place, share);
  }
};

// A hidden layer, and through `next` all later ones. Its parameters start at kOffset and its rows
// at kRow. After the last layer's rows, each of its groups has one for its share of the output.
template <class Team, int kOffset, int kRow, int kIn, int kOut, int... kRest>
struct TensorLayer {
  using T = typename Team::T;
  using Act = typename Team::Act;
  static constexpr bool kIsFirst = kOffset == 0;
  static constexpr bool kIsLast = sizeof...(kRest) == 0;
  static constexpr int kGroups = padded_units(kOut) / kGroupUnits;
  static constexpr int kInputGroups = padded_units(kIn) / kGroupUnits;
  static constexpr int kQuads = Panel<T>::kQuads;

  APPROXGAP_INLINE static constexpr TensorLayout layout() {
    return {kIsFirst ? LayerKind::kFirst : LayerKind::kInner, kIn, kOut};
  }
  static constexpr int kNextOffset = kOffset + layout().values();
  static constexpr int kNextRow = kRow + layer_rows(kOut, Act::kNeedsInput);
  static constexpr int kEnd = kNextOffset + TensorLayout{LayerKind::kOutput, kOut, 1}.values();

  APPROXGAP_INLINE static constexpr auto next() {
    if constexpr (!kIsLast) return TensorLayer<Team, kNextOffset, kNextRow, kOut, kRest...>{};
  }

  APPROXGAP_INLINE static constexpr int all_values() {
    if constexpr (kIsLast) {
      return kEnd;
    } else {
      return next().all_values();
    }
  }

  APPROXGAP_INLINE static constexpr int all_rows() {
    if constexpr (kIsLast) {
      return kNextRow + kGroups;
    } else {
      return next().all_rows();
    }
  }

  template <class Block>
  APPROXGAP_INLINE static void run(Block& block, const Team& team) {
    for_own_groups(team, [&](int group) { forward(block, team, group); });
    Team::barrier(block);
    if constexpr (kIsLast) {
      find_residuals(block, team);
    } else {
      next().run(block, team);
    }
    for_own_groups(team, [&](int group) { backward(block, team, group); });
    if constexpr (!kIsFirst || kIsLast) Team::barrier(block);
  }

  // The gradient by the outputs of one group of the layer before.
  template <class Products>
  APPROXGAP_INLINE static Panel<T> propagate(const Products& products, const Team& team,
                                             int group) {
    return products.template backward<kGroups>(team.parameters + kOffset + group * kSquareValues,
                                               kInputGroups, row(team, 0));
  }

 private:
  static constexpr int kBiases = kOffset + layout().weights();
  static constexpr int kSlopes = padded_units(kOut) * kUnitStride;

  template <class Block>
  using Products = WarpProducts<T, Team::kBits, Block>;

  APPROXGAP_INLINE static T* row(const Team& team, int unit) {
    return team.rows + (kRow + unit) * kUnitStride;
  }
  APPROXGAP_INLINE static T* input_rows(const Team& team) {
    return row(team, -layer_rows(kIn, Act::kNeedsInput));
  }
  APPROXGAP_INLINE static T* output_share(const Team& team, int group) {
    return row(team, kNextRow - kRow + group);
  }
  APPROXGAP_INLINE static T* output_deltas(const Team& team) {
    return team.samples + Team::kInputs * kTensorTileSamples;
  }
  APPROXGAP_INLINE static int first_square(int group) {
    return kOffset + group * kInputGroups * kSquareValues;
  }

  template <class Visit>
  APPROXGAP_INLINE static void for_own_groups(const Team& team, const Visit& visit) {
    if constexpr (kGroups == Team::kWarps) {
      visit(team.warp);
    } else {
      APPROXGAP_NO_UNROLL
      for (int group = team.warp; group < kGroups; group += Team::kWarps) visit(group);
    }
  }

  template <class Block>
  APPROXGAP_INLINE static void forward(Block& block, const Team& team, int group) {
    const Products<Block> products(block);
    T biases[2];
    APPROXGAP_UNROLL
    for (int which = 0; which < 2; ++which)
      biases[which] = team.parameter(kBiases + group * kGroupUnits + products.unit(which));
    Panel<T> panel = weighted_sums(products, team, group);

    APPROXGAP_UNROLL
    for (int k = 0; k < 2 * kQuads; ++k) {
      const int unit = group * kGroupUnits + products.unit(k % 2);
      const bool is_padding = kOut % kGroupUnits != 0 && unit >= kOut;
      Quad<T> outputs;
      [[maybe_unused]] Quad<T> slopes;
      APPROXGAP_UNROLL
      for (int s = 0; s < kQuad; ++s) {
        const T sum = panel.at(k % 2, k / 2, s) + biases[k % 2];
        const T output = round_operand(Act::apply(sum), Team::kBits);
        outputs[s] = is_padding ? T(0) : output;
        if constexpr (Act::kNeedsInput) slopes[s] = Act::slope(sum);
      }
      T* const to = row(team, unit) + products.first_sample(k / 2);
      store_quad(outputs, to);
      if constexpr (Act::kNeedsInput) store_quad(slopes, to + kSlopes);
    }
    if constexpr (kIsLast) share_output(block, team, group);
  }

  template <class Products>
  APPROXGAP_INLINE static Panel<T> weighted_sums(const Products& products, const Team& team,
                                                 int group) {
    if constexpr (kIsFirst) {
      Panel<T> panel{};
      for_each_coordinate(products, team, [&](int input, int which, int quad, const Quad<T>& xs) {
        const T weight =
            team.parameter(layout().place(group * kGroupUnits + products.unit(which), input));
        APPROXGAP_UNROLL
        for (int s = 0; s < kQuad; ++s)
          panel.at(which, quad, s) = mul_add(weight, xs[s], panel.at(which, quad, s));
      });
      return panel;
    } else {
      return products.template forward<kInputGroups>(team.parameters + first_square(group),
                                                     input_rows(team));
    }
  }

  template <class Products, class Visit>
  APPROXGAP_INLINE static void for_each_coordinate(const Products& products, const Team& team,
                                                   const Visit& visit) {
    APPROXGAP_UNROLL
    for (int k = 0; k < kIn * kQuads; ++k) {
      const Quad<T> xs = load_quad(team.samples + k / kQuads * kTensorTileSamples +
                                   products.first_sample(k % kQuads));
      visit(k / kQuads, 0, k % kQuads, xs);
      visit(k / kQuads, 1, k % kQuads, xs);
    }
  }

  template <class Block>
  APPROXGAP_INLINE static void share_output(Block& block, const Team& team, int group) {
    const int lane = block.rank() % kWarpSize;
    block.warp_barrier();
    T shares[kLaneSamples] = {};
    APPROXGAP_UNROLL
    for (int first = 0; first < kGroupUnits; first += kQuad) {
      const int unit = group * kGroupUnits + first;
      const Quad<T> weights = load_quad(team.parameters + kNextOffset + unit);
      APPROXGAP_UNROLL
      for (int k = 0; k < kQuad * kLaneSamples; ++k) {
        shares[k / kQuad] =
            mul_add(round_operand(weights[k % kQuad], Team::kBits),
                    row(team, unit + k % kQuad)[k / kQuad * kWarpSize + lane], shares[k / kQuad]);
      }
    }
    APPROXGAP_UNROLL
    for (int k = 0; k < kLaneSamples; ++k)
      output_share(team, group)[k * kWarpSize + lane] = shares[k];
  }

  // Every warp does this for itself, which saves a barrier.
  template <class Block>
  APPROXGAP_INLINE static void find_residuals(Block& block, const Team& team) {
    constexpr int kOutputBias = kEnd - kQuad;
    T* const deltas = output_deltas(team);
    const T squares = warp_residuals_to_deltas(block, deltas, team.tile, [&](int sample) {
      T output = team.parameter(kOutputBias);
      APPROXGAP_UNROLL
      for (int group = 0; group < kGroups; ++group) output += output_share(team, group)[sample];
      return output - deltas[sample];
    });
    if (team.warp == 0) {
      const int lane = block.rank() % kWarpSize;
      const T total = sum_over_warp(block, deltas[lane] + deltas[lane + kWarpSize]);
      const T loss = sum_over_warp(block, squares);
      const T past_the_bias = lane == kQuad ? loss : T(0);
      if (lane <= kQuad)
        team.add_to_gradient(kOutputBias + lane, lane == 0 ? total : past_the_bias);
    }
    block.warp_barrier();
  }

  template <class Block>
  APPROXGAP_INLINE static void backward(Block& block, const Team& team, int group) {
    const Products<Block> products(block);
    const int units[2] = {group * kGroupUnits + products.unit(0, !kIsLast),
                          group * kGroupUnits + products.unit(1, !kIsLast)};
    Panel<T> panel{};
    if constexpr (!kIsLast) panel = next().propagate(products, team, group);

    APPROXGAP_UNROLL
    for (int which = 0; which < 2; ++which) find_deltas(block, team, which, units[which], panel);

    if constexpr (kIsFirst) {
      add_first_gradient(block, team, units, panel);
    } else {
      block.warp_barrier();
      products.template gradient<kInputGroups>(row(team, group * kGroupUnits), input_rows(team),
                                               team.gradient + first_square(group),
                                               team.accumulate);
    }
  }

  // For one of the panel's two units, with the gradient of its bias and of its output weight.
  template <class Block>
  APPROXGAP_INLINE static void find_deltas(Block& block, const Team& team, int which, int unit,
                                           Panel<T>& panel) {
    const Products<Block> products(block);
    const T output_weight = kIsLast ? team.parameter(kNextOffset + unit) : T(0);
    T output_slope = 0;
    T bias_slope = 0;
    APPROXGAP_UNROLL
    for (int quad = 0; quad < kQuads; ++quad) {
      T* const own = row(team, unit) + products.first_sample(quad);
      const Quad<T> outputs = load_quad(own);
      Quad<T> deltas;
      if constexpr (kIsLast) deltas = load_quad(output_deltas(team) + products.first_sample(quad));
      APPROXGAP_UNROLL
      for (int s = 0; s < kQuad; ++s) {
        T& delta = panel.at(which, quad, s);
        if constexpr (kIsLast) {
          output_slope = mul_add(deltas[s], outputs[s], output_slope);
          delta = output_weight * deltas[s];
        }
        delta = Act::kNeedsInput ? delta * own[kSlopes + s] : Act::backward(delta, outputs[s]);
        deltas[s] = delta = round_operand(delta, Team::kBits);
        bias_slope += delta;
      }
      if constexpr (!kIsFirst) store_quad(deltas, own);
    }
    team.add_shares_to_gradient(block, kBiases + unit, bias_slope);
    if constexpr (kIsLast) team.add_shares_to_gradient(block, kNextOffset + unit, output_slope);
  }

  template <class Block>
  APPROXGAP_INLINE static void add_first_gradient(Block& block, const Team& team,
                                                  const int (&units)[2], Panel<T>& deltas) {
    T slopes[kIn][2] = {};
    for_each_coordinate(
        Products<Block>(block), team, [&](int input, int which, int quad, const Quad<T>& xs) {
          APPROXGAP_UNROLL
          for (int s = 0; s < kQuad; ++s)
            slopes[input][which] = mul_add(deltas.at(which, quad, s), xs[s], slopes[input][which]);
        });
    APPROXGAP_UNROLL
    for (int k = 0; k < 2 * kIn; ++k)
      team.add_shares_to_gradient(block, layout().place(units[k % 2], k / 2), slopes[k / 2][k % 2]);
  }
};

}  // namespace approxgap::gpu
