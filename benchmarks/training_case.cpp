#include "benchmarks/training_case.hpp"

#include <regex>

#include "host/common/files.hpp"
#include "host/measure/meter.hpp"
#include "host/store/json_values.hpp"
#include "host/study/study_file.hpp"
#include "host/study/sweep_keys.hpp"
#include "host/train/grid.hpp"
#include "host/train/initialise.hpp"
#include "kernels/math/step_plan.hpp"

namespace approxgap::benchmarks {
namespace {

// A constant rate that no shape diverges at, and an eps that lets peers agree in fp32.
std::string as_study(const std::string& text) {
  std::string sweep = std::regex_replace(text, std::regex("=([a-z]\\w*)"), "='$1'");
  std::ranges::replace(sweep, '/', '\n');
  for (const auto& [key, value] : {std::pair{"dx=", "0.02"},
                                   {"learning_rate=", "1e-3"},
                                   {"schedule=", "'constant'"},
                                   {"steps=", "1e12"},
                                   {"eps=", "1e-8"}}) {
    if (sweep.find(key) == std::string::npos) sweep += std::string("\n") + key + value;
  }
  return "target = {name = 'ackley'}\n[[sweep]]\n" + sweep;
}

}  // namespace

TrainingCase::TrainingCase(const std::string& text) {
  const Study study = parse_study(as_study(text), text);
  const std::unique_ptr<Target> target = make_target(study.target);
  static const Scaling kScaling = Meter(*target).normalisation();
  settings = *study.runs.front().settings;
  seeds = static_cast<int>(study.runs.size());
  shape = shape_of(settings, target->domain().box.dimensions);
  precision = precision_of(settings);
  data = std::make_shared<Dataset>(
      sample_target(*target, Grid::of(study.runs.front(), target->domain()), kScaling));
  batch = batch_of(settings, data->size());
}

std::vector<Model> TrainingCase::models(int count) const {
  std::vector<Model> result;
  for (int seed = 0; seed < count; ++seed) {
    const TrainingSettings training = training_of(settings, seed, data->size());
    result.push_back(
        {training, data,
         initial_state(shape, {.scale = settings.real("init_scale"), .seed = training.seed})});
  }
  return result;
}

double TrainingCase::flops_per_model_step() const {
  double products = 0;
  for (const Layer& layer : shape.layers())
    products += (layer.offset == 0 ? 2.0 : 3.0) * layer.inputs * layer.outputs;
  return 2 * products * batch;
}

void TrainingCase::write_for_peers(const std::filesystem::path& path, Backend& backend) const {
  constexpr int kSteps = 8;
  std::vector<Model> pair = models(2);
  Json json{{"settings", to_json(settings)}, {"seeds", seeds}, {"batch", batch}};
  for (int column = 0; column <= data->inputs(); ++column) {
    json["nodes"].push_back(data->columns<double>().subspan(column * data->stride(), data->size()));
  }
  for (Model& model : pair) {
    model.settings.steps = kSteps;
    json["parameters"].push_back(model.state.parameters);
    Json& first_nodes = json["first_nodes"].emplace_back();
    for (int step = 0; step < kSteps; ++step)
      first_nodes.push_back(plan_step<double>(model.settings, step, data->size()).first_node);
  }
  backend.load(shape, precision, pair)->advance(kSteps, 0);
  for (const Model& model : pair) {
    Json& losses = json["losses"].emplace_back();
    for (int step = 0; step < kSteps; ++step)
      losses.push_back(model.state.progress.loss_sums[curve_bin(step, kSteps)]);
  }
  publish_text(path, json.dump());
}

}  // namespace approxgap::benchmarks
