#include "host/run/history.hpp"

#include <numeric>

#include "kernels/math/step_plan.hpp"

namespace approxgap {
namespace {

constexpr int kNormHalvings = 7;

double time_after(const TrainingSettings& settings, double steps) {
  constexpr int kStrips = 64;
  double sum = 0;
  for (int k = 0; k < kStrips; ++k)
    sum += schedule_factor(settings, static_cast<long long>((k + 0.5) / kStrips * steps));
  return sum / kStrips * steps;
}

}  // namespace

long long next_norm_step(const TrainingSettings& settings, long long steps_taken) {
  int halvings = kNormHalvings;
  while (halvings > 0 && (settings.steps >> halvings) <= steps_taken) --halvings;
  return settings.steps >> halvings;
}

void note_norm(Series& norms, const ModelState& state, long long steps_before) {
  const auto step = static_cast<double>(steps_before + state.progress.steps_taken);
  if (!norms.empty() && norms.back().step == step) return;
  const std::vector<double>& values = state.parameters;
  norms.push_back(
      {step, std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0))});
}

void note_losses(Series& losses, const Model& model, long long steps_before, double scale) {
  const Progress& progress = model.state.progress;
  const auto first_step_of = [&](int bin) {
    return ceil_div<long long>(bin * model.settings.steps, kCurveBins);
  };
  for (int bin = 0; bin < kCurveBins; ++bin) {
    const long long steps =
        std::min(first_step_of(bin + 1), progress.steps_taken) - first_step_of(bin);
    if (steps <= 0) continue;
    losses.push_back({static_cast<double>(steps_before + first_step_of(bin + 1)),
                      scale * progress.loss_sums[bin] / static_cast<double>(steps)});
  }
}

double weight_growth(const Series& norms, const Model& model, long long steps_before) {
  const auto step_of = [&](const SeriesPoint& point) {
    return point.step - static_cast<double>(steps_before);
  };
  const SeriesPoint* from = &norms.back();
  while (from != norms.data() && step_of(from[-1]) > 0 &&
         4 * step_of(*from) > step_of(norms.back()))
    --from;
  if (from == &norms.back()) return 0;
  return std::log(norms.back().value / from->value) /
         std::log(time_after(model.settings, step_of(norms.back())) /
                  time_after(model.settings, step_of(*from)));
}

}  // namespace approxgap
