#include "kernels/lm_trainer.hpp"

#include "kernels/math/lm_step.hpp"

namespace approxgap {
namespace {

class LmTrainer final : public Trainer {
 public:
  LmTrainer(std::span<Model> models, std::vector<std::unique_ptr<NormalEquations>> equations)
      : models_(models), equations_(std::move(equations)) {}

  void advance(long long steps, const std::atomic<int>& stop) override {
    for (std::size_t index = 0; index < models_.size(); ++index) {
      const TrainingSettings& settings = models_[index].settings;
      ModelState& state = models_[index].state;
      std::vector<double> scratch(kLmVectors * state.parameters.size());
      equations_[index]->watch(stop);
      LmStepper stepper(
          *equations_[index], settings,
          {state.parameters.data(), scratch.data(), static_cast<int>(state.parameters.size())});
      for (long long left = std::min(steps, steps_left(settings, state.progress));
           left > 0 && steps_left(settings, state.progress) > 0 && stop == 0; --left) {
        record_lm_step(state.progress, settings, stepper.step(state.progress.damping));
      }
    }
  }

  void fetch() override {}

 private:
  std::span<Model> models_;
  std::vector<std::unique_ptr<NormalEquations>> equations_;
};

}  // namespace

std::unique_ptr<Trainer> make_lm_trainer(std::span<Model> models,
                                         std::vector<std::unique_ptr<NormalEquations>> equations) {
  return std::make_unique<LmTrainer>(models, std::move(equations));
}

}  // namespace approxgap
