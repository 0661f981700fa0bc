// The fused kernel for middle and large widths. A team of warps takes one part of a batch, tile by
// tile. A model has one team, or one for each part: in its block, or in a cluster of blocks. Its
// gradient is the sum of the parts' in their order, so all these ways give the same bits.
#pragma once

#include "kernels/cuda/device/fused_launch.hpp"
#include "kernels/cuda/device/quad_update.hpp"
#include "kernels/cuda/device/tensor_tile.hpp"

namespace approxgap::gpu {

constexpr int kMostTeams = 4;

// The units are in shared memory, and if kResident the parameters and the gradient too.
template <class T, Activation kActivation, int kBits, int kWarps, bool kResident, int kInputs,
          int... kHidden>
struct TensorTrain {
  using Team = TensorTeam<T, ActivationType<kActivation>, kBits, kWarps, kInputs>;
  using Layers = TensorLayer<Team, 0, 0, kInputs, kHidden...>;
  static constexpr int kValues = Layers::all_values();
  static constexpr int kMaxThreads = kMostTeams * kWarps * kWarpSize;

  struct TeamShared {
    T gradient[kResident ? kValues + kQuad : kQuad];
    T rows[Layers::all_rows() * kUnitStride];
    T samples[kWarps][(kInputs + 1) * kTensorTileSamples];
  };

  // A launch gives only as many teams as it has.
  struct Shared {
    DeviceModel<T> model;
    alignas(16) T parameters[kResident ? kValues : kQuad];
    TeamShared teams[kMostTeams];
  };

  APPROXGAP_INLINE static constexpr int shared_bytes(int teams) {
    return static_cast<int>(sizeof(Shared) - (kMostTeams - teams) * sizeof(TeamShared));
  }

  FusedLaunch<T> launch;

  template <class Block>
  APPROXGAP_INLINE void operator()(Block& block, Shared& shared) const {
    const Population<T>& population = launch.population;
    const int index = block.index() / launch.gradients.parts;
    const int part = block.index() % launch.gradients.parts;
    T* const stored = population.parameters + index * population.parameter_stride;
    if (block.rank() == 0) shared.model = population.models[index];
    if constexpr (kResident) copy(block, stored, shared.parameters, kValues);
    block.barrier();

    const int steps = launch.steps == 0 ? 1 : launch.steps_for(shared.model);
    if (steps == 0) return;
    train(block, shared, kResident ? shared.parameters : stored, steps);

    if (launch.steps == 0) {
      if constexpr (kResident)
        copy(block, shared.teams[0].gradient, launch.gradients.of(index, part), kValues + 1);
      return;
    }
    if constexpr (kResident) copy(block, shared.parameters, stored, kValues);
    if (block.rank() == 0 && part == 0) population.models[index].progress = shared.model.progress;
  }

 private:
  struct Samples {
    T values[(kInputs + 1) * kLaneSamples];
  };

  template <class Block>
  APPROXGAP_INLINE static void copy(Block& block, const T* from, T* to, int count) {
    APPROXGAP_UNROLL_TWICE
    for (int k = kQuad * block.rank(); k < count; k += kQuad * block.threads())
      store_quad(load_quad(from + k), to + k);
  }

  template <class Block>
  APPROXGAP_INLINE void train(Block& block, Shared& shared, T* parameters, int steps) const {
    DeviceModel<T>& model = shared.model;
    const int index = block.index() / launch.gradients.parts;
    const int part = block.index() % launch.gradients.parts;
    const int teams = block.threads() / (kWarps * kWarpSize);
    const int warp = block.rank() / kWarpSize;
    TeamShared& own = shared.teams[warp / kWarps];
    const PartialGradients<T> gradients =
        kResident ? PartialGradients<T>{shared.teams[0].gradient, sizeof own / sizeof(T), teams, 0}
                  : launch.gradients.of_one(index);
    const int length = launch.gradients.samples_per_part / teams;
    const int begin = (part * teams + warp / kWarps) * length;
    const int end = begin + length;
    const StepPlan<T>* plans = launch.plans + index * (launch.steps + 1LL);
    Team team{parameters,    kResident ? own.gradient : gradients.of(0, part),
              own.rows,      own.samples[warp % kWarps],
              warp % kWarps, {kTensorTileSamples, 0, model.settings.batch, kBits},
              false};

    // Samples are fetched a tile ahead, which hides the latency of global memory.
    int first_node = plans[0].first_node;
    Samples upcoming = fetch(block, model, first_node, begin);
    for (int step = 0; step < steps; ++step) {
      const int next_first_node = plans[launch.steps == 0 ? 0 : step + 1].first_node;
      for (int first = begin; first < end; first += kTensorTileSamples) {
        put(block, upcoming, team.samples);
        const bool more = first + kTensorTileSamples < end;
        upcoming = fetch(block, model, more ? first_node : next_first_node,
                         more ? first + kTensorTileSamples : begin);
        team.tile.first_sample = first;
        team.accumulate = first > begin;
        Layers::run(block, team);
      }
      if (launch.steps == 0) return block.barrier();
      if (!finish_step(block, model, gradients, parameters, plans[step])) return;
      first_node = next_first_node;
    }
  }

  template <class Block>
  APPROXGAP_INLINE static Samples fetch(Block& block, const DeviceModel<T>& model, int first_node,
                                        int first_sample) {
    Samples samples;
    APPROXGAP_UNROLL
    for (int k = 0; k < (kInputs + 1) * kLaneSamples; ++k) {
      const int sample = first_sample + k % kLaneSamples * kWarpSize + block.rank() % kWarpSize;
      samples.values[k] =
          model.nodes[k / kLaneSamples * model.node_stride + model.node_of(first_node, sample)];
    }
    return samples;
  }

  template <class Block>
  APPROXGAP_INLINE static void put(Block& block, const Samples& samples, T* rows) {
    block.warp_barrier();
    APPROXGAP_UNROLL
    for (int k = 0; k < (kInputs + 1) * kLaneSamples; ++k)
      rows[k * kWarpSize + block.rank() % kWarpSize] = samples.values[k];
    block.warp_barrier();
  }

  template <class Block>
  APPROXGAP_INLINE void wait_for_model(Block& block) const {
    if (!kResident && launch.gradients.parts > 1) return block.cluster_barrier();
    block.barrier();
  }

  // False if the model has diverged.
  template <class Block>
  APPROXGAP_INLINE bool finish_step(Block& block, DeviceModel<T>& model,
                                    const PartialGradients<T>& gradients, T* parameters,
                                    const StepPlan<T> plan) const {
    const int blocks = kResident ? 1 : launch.gradients.parts;
    const QuadUpdater<T> updater(launch.population, block.index() / blocks,
                                 make_update_rule<T>(model.settings), plan);
    const int first = kQuad * (block.index() % blocks * block.threads() + block.rank());
    const int stride = kQuad * blocks * block.threads();

    // The moments too are fetched ahead.
    typename QuadUpdater<T>::Moments upcoming{};
    if (first < kValues) upcoming = updater.fetch(first);
    wait_for_model(block);

    const T squares = gradients.total(kValues)[0];
    APPROXGAP_NO_UNROLL
    for (int place = first; place < kValues; place += stride) {
      const auto moments = upcoming;
      if (place + stride < kValues) upcoming = updater.fetch(place + stride);
      const Quad<T> gradient = gradients.total(place);
      if (is_finite(squares)) updater.apply(parameters, place, moments, gradient);
    }
    if (block.rank() == block.threads() - 1)
      record_step(model.progress, plan.curve_bin, mean_loss(squares, model.settings));
    wait_for_model(block);
    return is_finite(squares);
  }
};

}  // namespace approxgap::gpu
