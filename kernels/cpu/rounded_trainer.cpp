// SGD and Adam in an emulated precision, on the CPU.
#include "kernels/cpu/aligned.hpp"
#include "kernels/cpu/pass_trainers.hpp"
#include "kernels/math/step_plan.hpp"

namespace approxgap::cpu {
namespace {

class RoundedTrainer final : public Trainer {
 public:
  RoundedTrainer(const PassKernels& kernels, const Shape& shape, std::span<Model> models)
      : kernels_(kernels),
        layout_(shape),
        models_(models),
        planes_(aligned_zeros<double>(std::size_t{kPlaneCount} * kPassStride * layout_.rows)),
        sums_(round_up(layout_.parameter_count, kPassTileSamples)) {}

  void advance(long long steps, const std::atomic<int>& stop) override {
    for (Model& model : models_) {
      resize(model.state, sums_.size());
      for (long long taken = 0;
           taken < steps && steps_left(model.settings, model.state.progress) > 0 && stop == 0;
           ++taken) {
        step(model, stop);
      }
      resize(model.state, layout_.parameter_count);
    }
  }

  void fetch() override {}

 private:
  static void resize(ModelState& state, std::size_t size) {
    for (auto* array : {&state.parameters, &state.first_moments, &state.second_moments})
      array->resize(size);
  }

  void step(Model& model, const std::atomic<int>& stop) {
    const TrainingSettings& settings = model.settings;
    const Dataset& data = *model.data;
    ModelState& state = model.state;
    const auto plan = plan_step<double>(settings, state.progress.steps_taken, data.size());
    const PassJob job{layout_.network(layout_.layers.data()), settings.format, PassGoal::kGradient,
                      state.parameters.data()};
    std::ranges::fill(sums_, 0.0);
    double squares = 0;
    for (int first = 0; first < settings.batch; first += kPassTileSamples) {
      if (stop != 0) return;
      const PassTile tile{planes_.get(), std::min(kPassTileSamples, settings.batch - first)};
      const double* nodes = data.columns<double>().data() + (plan.first_node + first) % data.size();
      kernels_.run_tile(job, {nodes, data.stride()}, tile);
      kernels_.add_rounded_products(tile, layout_.factors.data(), layout_.parameter_count, settings,
                                    sums_.data());
      double own = 0;
      kernels_.sum_products(tile, &layout_.factors.back(), 1, &own);
      squares += own;
    }
    if (!record_step(state.progress, plan.curve_bin, mean_loss(squares, settings))) return;
    kernels_.update_rounded({.settings = &settings,
                             .plan = plan,
                             .count = layout_.parameter_count,
                             .gradient_sums = sums_.data(),
                             .parameters = state.parameters.data(),
                             .first_moments = state.first_moments.data(),
                             .second_moments = state.second_moments.data()});
  }

  const PassKernels& kernels_;
  PassLayout layout_;
  std::span<Model> models_;
  Aligned<double> planes_;
  std::vector<double> sums_;
};

}  // namespace

std::unique_ptr<Trainer> make_rounded_trainer(const PassKernels& kernels, const Shape& shape,
                                              std::span<Model> models) {
  return std::make_unique<RoundedTrainer>(kernels, shape, models);
}

}  // namespace approxgap::cpu
