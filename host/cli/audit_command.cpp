#include <fmt/format.h>

#include <numbers>

#include "host/audit/audit_report.hpp"
#include "host/cli/commands.hpp"
#include "host/common/bad_input.hpp"
#include "host/common/files.hpp"
#include "host/common/text.hpp"

namespace approxgap::cli {
namespace {

// With no initial condition given, the one of two well-known problems that the data start from.
burgers::Problem problem_for(const data::Samples& samples, const ProblemOptions& options) {
  if (options.initial || !options.initial_file.empty()) return problem_of(options);
  constexpr double kSameStart = 0.2;
  const burgers::Problem basdevant{.mu = 1, .nu = 0.01 / std::numbers::pi, .initial = "-sin(pi*x)"};
  for (const auto& [name, known] :
       {std::pair{"the paper's", burgers::Problem{}}, {"Basdevant's", basdevant}}) {
    burgers::Problem problem = problem_of(options, known);
    if (!(early_error(samples, problem) < kSameStart)) continue;
    fmt::print(stderr,
               "The data start as {} problem does, so what is not given is taken from that\n",
               name);
    return problem;
  }
  throw BadInput(
      "the data start neither as the paper's problem nor as Basdevant's. Give --mu, --nu and "
      "--initial; or, to "
      "start from the file's own earliest time, --initial-file with the same file");
}

}  // namespace

int audit_file(const AuditOptions& options) {
  if (!options.plot.empty()) {
    check_output_path(options.plot);
    if (!lower_case(options.plot).ends_with(".svg")) throw BadInput("--plot must end in .svg");
  }
  const data::Samples samples = read_and_describe(options.file, options.problem.reading);
  if (samples.dimensions() != 2 || samples.axes[0].role != data::kX ||
      samples.axes[1].role != data::kT)
    throw BadInput(
        options.file +
        R"(: the coordinates must be x and t; name them with --x and --t. For one time, add a column t)");
  const Box box = samples.box();
  if (box.lower[1] < 0 || box.upper[1] > burgers::kLatestTime) {
    throw BadInput(
        fmt::format("{}: t must be from 0 to {}, not {} to {}; are x and t the other way round? "
                    "--x and --t say which is which",
                    options.file, burgers::kLatestTime, box.lower[1], box.upper[1]));
  }
  const Audit audit = audit_data(samples, problem_for(samples, options.problem));
  fmt::print("{}", options.as_json ? audit_as_json(audit, samples) : audit_as_text(audit, samples));
  std::fflush(stdout);
  if (!options.plot.empty()) publish_text(options.plot, audit_as_svg(audit, samples));
  fmt::print(stderr, "{}\n",
             options.plot.empty() ? "--plot FILE.svg draws the error over x and t"
                                  : "The plot: " + options.plot);
  return 0;
}

}  // namespace approxgap::cli
