#include "host/study/sweep_keys.hpp"

#include <fmt/format.h>

#include <numeric>

namespace approxgap {
namespace {

using namespace std::string_literals;

std::vector<std::string> activation_names() {
  std::vector<std::string> names(kActivationCount);
  for (int index = 0; index < kActivationCount; ++index) {
    names[index] = activation_name(static_cast<Activation>(index));
  }
  return names;
}

// The choices of these keys are in the order of their enumerations.
template <class Enum>
Enum choice_of(const Settings& settings, const std::string& key) {
  const std::vector<std::string>& choices = find_key(sweep_keys(), key).choices;
  return static_cast<Enum>(std::ranges::find(choices, settings.text(key)) - choices.begin());
}

void resolve_layers(const Settings& given, Settings& settings) {
  if (!given.has("layers")) {
    settings.set("layers", std::vector<int>(settings.integer("depth"),
                                            static_cast<int>(settings.integer("width"))));
    return;
  }
  if (given.has("width") || given.has("depth")) {
    throw BadValue("layers",
                   "cannot stand with 'width' or 'depth'; give those their own [[sweep]]");
  }
  const auto& layers = std::get<std::vector<int>>(given.at("layers"));
  if (layers.empty() || layers.size() > kMaxDepth) {
    throw BadValue("layers",
                   fmt::format("must have 1 to {} layers, not {}", kMaxDepth, layers.size()));
  }
  settings.set("width", static_cast<long long>(std::ranges::max(layers)));
  settings.set("depth", static_cast<long long>(layers.size()));
}

// Near the best rates on a step and on Burgers, from 4 x 2 to 128 x 2 and 16 x 6. Adam's falls with
// the root of the size; SGD's must fall with the loss's curvature, which grows with the width.
double default_rate(const Settings& settings) {
  const std::string& activation = settings.text("activation");
  const double base = activation == "sigmoid" ? 0.15 : activation == "tanh" ? 0.05 : 0.02;
  const auto width = static_cast<double>(settings.integer("width"));
  const auto depth = static_cast<double>(settings.integer("depth"));
  const double factor = settings.text("optimizer") == "adam"
                            ? std::min(1.0, std::sqrt(16 / (width * depth)))
                            : std::min(1.0, 16 / width) * std::sqrt(1 - settings.real("momentum"));
  return std::stod(fmt::format("{:.2g}", base * factor));
}

void check_grid(const Settings& settings, const Domain& domain) {
  for (int axis = 0; axis < domain.box.dimensions; ++axis) {
    if (!domain.is_time(axis) && settings.real("dx") > domain.box.width(axis)) {
      throw BadValue("dx", fmt::format("{} is wider than the domain; the nearest valid value is {}",
                                       settings.real("dx"), domain.box.width(axis)));
    }
  }
  if (const double nodes = most_nodes(settings, domain); nodes > kMaxNodes) {
    const bool blame_time = domain.has_time && settings.real("dt") < settings.real("dx");
    const char* key = blame_time ? "dt" : "dx";
    const int axes = domain.has_time ? 1 : domain.box.dimensions;
    throw BadValue(key,
                   fmt::format("{} gives {:.2g} nodes, and the limit is {}; try {:.1e} or more",
                               settings.real(key), nodes, kMaxNodes,
                               1.1 * settings.real(key) * std::pow(nodes / kMaxNodes, 1.0 / axes)));
  }
}

}  // namespace

const std::vector<Key>& sweep_keys() {
  using enum KeyKind;
  static const std::vector<Key> kKeys{
      {"dx", kReal, std::nullopt, {.lowest = 1e-100}},
      {"dt", kReal, 0.01, {.lowest = 1e-100}},
      {"width", kInteger, 8LL, {1, kMaxWidth}},
      {"depth", kInteger, 2LL, {1, kMaxDepth}},
      {"layers", kWidths},
      {"activation", kChoice, "sigmoid"s, {}, activation_names()},
      {"precision", kChoice, "fp32"s, {}, {kPrecisionNames.begin(), kPrecisionNames.end()}},
      {"optimizer", kChoice, "adam"s, {}, {"sgd", "adam"}},
      {"learning_rate", kReal, std::nullopt, kPositive},
      {"schedule", kChoice, "cosine"s, {}, {"constant", "cosine", "linear", "exponential"}},
      {"warmup", kInteger, 0LL, {0, 1e12}},
      {"momentum", kReal, 0.0, kBelowOne},
      {"beta1", kReal, 0.98, kBelowOne},
      {"beta2", kReal, 0.99, kBelowOne},
      {"eps", kReal, 1e-15, kPositive},
      {"weight_decay", kReal, 0.0, kNotNegative},
      {"init", kChoice, "spread"s, {}, {"spread", "glorot", "he", "lecun"}},
      {"init_scale", kReal, 1.0, kPositive},
      {"steps", kInteger, 10000LL, {1, 1e12}},
      {"batch", kInteger, std::nullopt, {1, kMaxNodes}, {"full"}},
      {"normalize", kFlag, true},
      {"offsets", kInteger, 8LL, {1, 4096}},
      {"seeds", kInteger, 32LL, {1, kMaxRuns}},
  };
  return kKeys;
}

std::vector<Value> default_spacings() { return {0x1p-3, 0x1p-4, 0x1p-5, 0x1p-6, 0x1p-7}; }

Settings resolve_settings(const Settings& given, const Domain& domain) {
  Settings settings = with_fallbacks(given, sweep_keys());
  settings.erase("seeds");
  resolve_layers(given, settings);
  if (!settings.has("learning_rate")) settings.set("learning_rate", default_rate(settings));
  // A jump in one dimension touches two nodes, which a small batch sees too seldom to sharpen it.
  if (!settings.has("batch")) settings.set("batch", domain.box.dimensions == 1 ? 4096LL : 256LL);
  if (!domain.has_time) settings.erase("dt");
  if (settings.text("optimizer") == "adam") {
    settings.erase("momentum");
    if (precision_of(settings) != Precision::kFp64 &&
        static_cast<float>(settings.real("eps")) == 0) {
      throw BadValue("eps", "is zero in fp32; the nearest valid value is 1e-45");
    }
  } else {
    for (const char* key : {"beta1", "beta2", "eps"}) settings.erase(key);
  }
  if (settings.integer("warmup") >= settings.integer("steps")) {
    throw BadValue("warmup", fmt::format("must be below steps = {}", settings.integer("steps")));
  }
  check_grid(settings, domain);
  return settings;
}

Shape shape_of(const Settings& settings, int inputs) {
  return {inputs, std::get<std::vector<int>>(settings.at("layers")),
          choice_of<Activation>(settings, "activation")};
}

Precision precision_of(const Settings& settings) {
  return choice_of<Precision>(settings, "precision");
}

double spacing_of(const Settings& settings, const Domain& domain, int axis) {
  return settings.real(domain.is_time(axis) ? "dt" : "dx");
}

double most_nodes(const Settings& settings, const Domain& domain) {
  double nodes = 1;
  for (int axis = 0; axis < domain.box.dimensions; ++axis) {
    nodes *= std::ceil(domain.box.width(axis) / spacing_of(settings, domain, axis)) + 2;
  }
  return nodes;
}

int batch_of(const Settings& settings, int node_count) {
  const auto* size = std::get_if<long long>(&settings.at("batch"));
  return size == nullptr ? node_count : std::min(static_cast<int>(*size), node_count);
}

TrainingSettings training_of(const Settings& settings, long long seed, int node_count) {
  const auto if_used = [&](const char* key) { return settings.has(key) ? settings.real(key) : 0; };
  return {.optimizer = choice_of<Optimizer>(settings, "optimizer"),
          .schedule = choice_of<Schedule>(settings, "schedule"),
          .seed = static_cast<unsigned long long>(seed),
          .steps = settings.integer("steps"),
          .warmup = settings.integer("warmup"),
          .batch = batch_of(settings, node_count),
          .learning_rate = settings.real("learning_rate"),
          .momentum = if_used("momentum"),
          .beta1 = if_used("beta1"),
          .beta2 = if_used("beta2"),
          .eps = if_used("eps"),
          .weight_decay = settings.real("weight_decay")};
}

}  // namespace approxgap
