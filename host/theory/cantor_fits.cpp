#include "host/theory/cantor_fits.hpp"

#include "host/theory/best_partition.hpp"
#include "kernels/cpu/cpu_backend.hpp"

namespace approxgap::theory {
namespace {

// Each interval's start and end.
std::vector<double> ends_of_stage(int stage) {
  std::vector<double> ends{0};
  for (const Box& piece : cantor_stage(stage)->pieces()) ends.push_back(piece.upper[0]);
  return ends;
}

}  // namespace

std::unique_ptr<Target> cantor_stage(int stage) {
  return make_target({{"name", std::string("cantor")}, {"stage", static_cast<long long>(stage)}});
}

double cantor_excess(int stage) { return std::ldexp(0.5, -stage); }

std::vector<double> best_interval_errors(int most, bool any_height) {
  constexpr int kStage = 8;
  const std::vector<double> ends = ends_of_stage(kStage);
  const std::vector<double> squares =
      best_partitions(static_cast<int>(ends.size()) - 1, 2 * most + 1, [&](int from, int to) {
        // The set has an equal share of its measure, 1/2, in each interval of a stage.
        const int intervals = (to + 1) / 2 - (from + 1) / 2;
        const double mass = std::ldexp(0.5 * intervals, -kStage);
        const double length = ends[to] - ends[from];
        return std::array{mass, any_height ? mass * (1 - mass / length) : length - mass};
      });
  std::vector<double> errors;
  for (int count = 0; count <= most; ++count) errors.push_back(std::sqrt(squares[2 * count + 1]));
  return errors;
}

Network cantor_network(int halvings) {
  // Sharp enough that the thousand edges of width 32 add under 1e-7 to the error.
  constexpr double kGain = 1e12;
  const int width = 1 << halvings;
  const std::vector<double> ends = ends_of_stage(2 * halvings - 1);
  std::vector<double> parameters{1, 0};
  for (int block = 1; block < width; ++block) {
    const double gap = 0.5 * (ends[block * width - 1] + ends[block * width]);
    parameters.insert(parameters.end(), {kGain, -kGain * gap});
  }
  for (int end = 0; end < width; ++end) {
    const auto level = [&](int block) { return kGain * Sigmoid::apply(ends[block * width + end]); };
    parameters.push_back(kGain);
    for (int block = 1; block < width; ++block)
      parameters.push_back(level(block - 1) - level(block));
    parameters.push_back(-level(0));
  }
  for (int end = 0; end < width; ++end) parameters.push_back(end % 2 == 0 ? 1 : -1);
  parameters.push_back(0);
  return {{1, {width, width}, Activation::kSigmoid}, parameters};
}

Measurement cantor_network_error(int halvings) {
  constexpr int kStage = 11;
  const std::unique_ptr<Target> target = cantor_stage(kStage);
  const Network network = cantor_network(halvings);
  Measurement found = Meter(*target).measure(*make_cpu_backend(), {&network, 1})[0];
  // The network is 1 on the gaps of all later stages.
  found.l2_error = std::sqrt(found.l2_error * found.l2_error + cantor_excess(kStage));
  return found;
}

}  // namespace approxgap::theory
