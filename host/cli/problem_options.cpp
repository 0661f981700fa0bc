#include "host/cli/problem_options.hpp"

#include <fmt/format.h>

#include "host/burgers/initial_data.hpp"
#include "host/common/bad_input.hpp"
#include "host/data/data_file.hpp"

namespace approxgap::cli {
namespace {

// Nodes may have both ends of a period, one or neither, and a wrong guess would go unnoticed.
void take_interval(const data::Samples& start, const ProblemOptions& options, bool is_periodic,
                   burgers::Problem& problem) {
  const std::vector<double>& xs = start.axes[0].coordinates;
  const auto [lowest, highest] = std::ranges::minmax(start.values);
  const bool ends_agree =
      highest > lowest &&
      std::abs(start.values.front() - start.values.back()) <= 1e-7 * (highest - lowest) &&
      xs.size() > 3 && start.values[1] != start.values[xs.size() - 2];
  const bool is_given = xs.front() == problem.x_min && xs.back() == problem.x_max;
  if (is_periodic && !ends_agree && !is_given && !options.x_max) {
    const double gap = (xs.back() - xs.front()) / static_cast<double>(xs.size() - 1);
    throw BadInput(
        fmt::format("{}: the period is ambiguous. Give --x-min {:.7g} and --x-max {:.7g} if the "
                    "last node ends it, --x-max {:.7g} if the "
                    "first follows it, or {:.7g} and {:.7g} if the nodes are the centres of cells",
                    options.initial_file, xs.front(), xs.back(), xs.back() + gap,
                    xs.front() - gap / 2, xs.back() + gap / 2));
  }
  problem.x_min = options.x_min.value_or(xs.front());
  problem.x_max = options.x_max.value_or(xs.back());
}

void take_initial_file(const ProblemOptions& options, bool is_periodic, burgers::Problem& problem) {
  data::Samples start = read_and_describe(options.initial_file, options.reading);
  if (start.dimensions() > 1 && start.find(data::kT) != nullptr)
    start = start.level(start.dimensions() - 1, 0);
  start.drop_constant_axes();
  if (start.dimensions() != 1)
    throw BadInput(options.initial_file + ": the initial data must vary along x alone");
  take_interval(start, options, is_periodic, problem);
  problem.initial = options.initial_file;
  problem.sampled = std::make_shared<burgers::SampledInitial>(
      start.axes[0].coordinates, start.values, problem.x_min, problem.x_max, is_periodic);
  fmt::print(stderr, "The initial condition is interpolated on [{}, {}], to about {:.0e}\n",
             problem.x_min, problem.x_max, problem.sampled->doubt());
}

}  // namespace

void print_source(const data::Samples& samples, const std::string& path) {
  fmt::print(stderr, "Read {} from {}, {}\n", samples.source, path, samples.describe());
}

data::Samples read_and_describe(const std::string& path, const data::ReadingOptions& options) {
  data::Samples samples = data::read_samples(path, options);
  print_source(samples, path);
  return samples;
}

burgers::Problem problem_of(const ProblemOptions& options, const burgers::Problem& defaults) {
  burgers::Problem problem{
      options.mu.value_or(defaults.mu),           options.nu.value_or(defaults.nu),
      options.initial.value_or(defaults.initial), options.x_min.value_or(defaults.x_min),
      options.x_max.value_or(defaults.x_max),     options.tolerance.value_or(defaults.tolerance)};
  const bool has_ends = options.boundary == "dirichlet" || options.left || options.right;
  if (has_ends && options.boundary == "periodic")
    throw BadInput("a periodic problem has no --left or --right");
  if (!options.initial_file.empty()) take_initial_file(options, !has_ends, problem);
  if (has_ends) {
    const burgers::InitialData start(problem);
    problem.ends = {options.left.value_or(start.at(problem.x_min)),
                    options.right.value_or(start.at(problem.x_max))};
  }
  return problem;
}

}  // namespace approxgap::cli
