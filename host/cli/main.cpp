#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <functional>

#include "host/cli/commands.hpp"
#include "host/common/bad_input.hpp"
#include "host/common/build_info.hpp"
#include "kernels/parallel.hpp"

namespace approxgap::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;
constexpr int kMostThreads = 4096;

constexpr const char* kStudyExample = R"study(A study file (docs/studies.md lists every key):

  [target]
  name = "step"             # step, burgers, ackley or cantor
  # or expression = "sin(3*x)", or file = "solution.mat"
  jump = 0.3

  [[sweep]]                 # the product of its lists; any key may be a list
  dx = [0.1, 0.03, 0.01]
  sampling = "uniform"      # staggered, random, chebyshev, adaptive
  width = [4, 8]
  depth = 2
  activation = "sigmoid"    # relu, tanh, sine, sigmoid_tanh
  precision = "fp32"        # fp64, fp16, bf16, tf32, bf16-mixed, or a format such as "e8m12"
  optimizer = "adam"        # sgd, lm
  steps = 5000
  seeds = 32)study";

// Through strtod: CLI11 would round twice, by way of long double.
CLI::Option* add_number(CLI::App* command, const char* name, const char* description,
                        const std::function<void(double)>& take) {
  const auto parse = [take](const CLI::results_t& words) {
    char* end = nullptr;
    take(std::strtod(words.back().c_str(), &end));
    return !words.back().empty() && *end == '\0';
  };
  return command->add_option(name, parse, description)->type_name("NUMBER");
}

void add_reading_options(CLI::App* command, data::ReadingOptions& reading) {
  const char* const group = "Reading a data file, where its names do not say enough";
  command
      ->add_option("--x", reading.names[data::kX],
                   "A name, a column's number, or a range such as -1:1")
      ->type_name("NAME")
      ->group(group);
  command->add_option("--t", reading.names[data::kT], "The same for t")
      ->type_name("NAME")
      ->group(group);
  command->add_option("--value", reading.names[data::kValue], "The name or the column of u")
      ->type_name("NAME")
      ->group(group);
  command->add_option("--axes", reading.axes, "The order of its axes: x,t or t,x")
      ->type_name("ORDER")
      ->group(group);
  command->add_option("--sample", reading.sample, "Which of several solutions, from 0")
      ->check(CLI::NonNegativeNumber.description(""))
      ->type_name("N")
      ->group(group);
  command->add_flag("--scattered", reading.scattered, "Accept a grid that lacks some nodes")
      ->group(group);
}

void add_problem_options(CLI::App* command, ProblemOptions& options) {
  const burgers::Problem paper;
  const auto number = [&](const char* name, std::optional<double>& value, const char* description) {
    return add_number(command, name, description, [&value](double given) { value = given; });
  };
  number("--mu", options.mu, "Advection coefficient")->default_str(fmt::format("{}", paper.mu));
  number("--nu", options.nu, "Viscosity")->default_str(fmt::format("{}", paper.nu));
  CLI::Option* initial =
      command->add_option("--initial", options.initial, "u at t = 0, as a formula in x")
          ->default_str(paper.initial)
          ->type_name("EXPR");
  command
      ->add_option("--initial-file", options.initial_file,
                   "Or as x and u in a file; of several times, the first")
      ->type_name("FILE")
      ->excludes(initial);
  number("--x-min", options.x_min, "Start of the interval")
      ->default_str(fmt::format("{}", paper.x_min));
  number("--x-max", options.x_max, "Its end")->default_str(fmt::format("{}", paper.x_max));
  command
      ->add_option("--boundary", options.boundary,
                   "periodic, or dirichlet: u stays as it starts at the ends")
      ->transform(CLI::IsMember({"periodic", "dirichlet"}, CLI::ignore_case).description(""))
      ->type_name("KIND");
  number("--left", options.left, "Dirichlet ends, with this u at the start");
  number("--right", options.right, "And with this u at the end");
  number("--tolerance", options.tolerance, "Largest error allowed")
      ->default_str(fmt::format("{}", paper.tolerance));
  add_reading_options(command, options.reading);
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", fmt::format("approxgap {} (commit {}, build {})",
                                                   kBuild.version, kBuild.commit, kBuild.id));
    app_.footer(
        "Exit status: 0 done, 1 failed, 2 bad input, 128 + N stopped by signal N with all work "
        "saved.");
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(32);
    add_run();
    add_diagnose();
    add_paper();
    add_report();
    add_export();
    add_predict();
    add_burgers();
    add_audit();
  }

  int execute(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kBadInput;
    }
    if (!action_) {
      std::cerr << app_.help();
      return kBadInput;
    }
    if (!(run_.checkpoint_seconds >= 0))
      throw BadInput("--checkpoint-every must be 0 or more seconds");
    int status = 0;
    with_threads(threads_, [&] { status = action_(); });
    if (!std::cout.flush() || std::fflush(stdout) != 0)
      throw std::runtime_error("cannot write to standard output");
    return status;
  }

 private:
  CLI::App* add_command(const char* name, const char* description, std::function<int()> action) {
    return app_.add_subcommand(name, description)->callback([this, chosen = std::move(action)] {
      action_ = chosen;
    });
  }

  void add_threads(CLI::App* command) {
    command->add_option("--threads", threads_, "Threads to use; all allowed cores by default")
        ->check(CLI::Range(1, kMostThreads).description(""))
        ->type_name("N");
  }

  void add_study_options(CLI::App* command, const char* folder_description) {
    command->add_option("study", run_.study, "The study, a TOML file")
        ->required()
        ->type_name("FILE");
    add_training_options(command, folder_description);
    command->footer(kStudyExample);
  }

  void add_training_options(CLI::App* command, const char* folder_description) {
    command->add_option("--out", run_.out, folder_description)->required()->type_name("DIR");
    command->add_option("--device", run_.device, "auto, cpu, cuda or cuda:N")
        ->capture_default_str()
        ->type_name("NAME");
    add_threads(command);
    command->add_option("--checkpoint-every", run_.checkpoint_seconds, "How often work is saved")
        ->capture_default_str()
        ->type_name("SECONDS");
    command->add_flag("--dry-run", run_.dry_run,
                      "Check the study and count its runs; write nothing");
    command->add_flag("--allow-mixed", run_.allow_mixed,
                      "Add to results of another build or kind of device");
  }

  void add_run() {
    CLI::App* command =
        add_command("run", "Train and measure a study's networks, or resume doing so",
                    [this] { return run_study(run_); });
    add_study_options(command, "Folder for runs.csv, summary.json and report.html");
    command->add_option("--shard", run_.shard, "Do share I of N, from 0; shards can share a folder")
        ->type_name("I/N");
  }

  void add_diagnose() {
    CLI::App* command = add_command(
        "diagnose", "Find what limits each configuration: grid, precision, optimizer or capacity",
        [this] { return diagnose_study(run_, as_json_); });
    add_study_options(command, "Folder for the runs, diagnosis.json and next-study.toml");
    command->add_flag("--json", as_json_, "Print a list, with an object for each configuration");
  }

  void add_paper() {
    CLI::App* command = add_command(
        "paper", "Reproduce the paper's figures, and give a verdict on each of its claims",
        [this] { return reproduce_paper(run_, paper_); });
    add_training_options(command, "Folder for report.html, claims.json, the figures and the runs");
    command->add_flag("--quick", paper_.quick, "Small networks and few seeds: under a minute");
    command
        ->add_option("--studies", paper_.studies,
                     "Study files to take in place of the shipped ones")
        ->type_name("DIR");
  }

  void add_report() {
    CLI::App* command = add_command(
        "report", "Rebuild runs.csv, summary.json and report.html, and say what is missing",
        [this] { return rebuild_report(report_folder_); });
    command->add_option("folder", report_folder_, "A results folder")->required()->type_name("DIR");
    add_threads(command);
  }

  void add_export() {
    CLI::App* command =
        add_command("export", "Write one network, in the target's own coordinates and values",
                    [this] { return export_network(export_); });
    command->add_option("folder", export_.folder, "A results folder")->required()->type_name("DIR");
    command
        ->add_option("--run", export_.run_id,
                     "A run_id of runs.csv, or 'best' for the lowest error")
        ->required()
        ->type_name("ID");
    command->add_option("--out", export_.out, "A .json or .npz file")
        ->required()
        ->type_name("FILE");
  }

  void add_predict() {
    CLI::App* command = add_command("predict", "Evaluate a stored network at given points",
                                    [this] { return predict(predict_); });
    command
        ->add_option("source", predict_.source,
                     "A results folder, or an exported .json or .npz network")
        ->required()
        ->type_name("PATH");
    command->add_option("--run", predict_.run_id, "In a folder, a run_id of runs.csv")
        ->capture_default_str()
        ->type_name("ID");
    command
        ->add_option("--at", predict_.points,
                     "The points, with columns named as the target's variables")
        ->required()
        ->type_name("FILE");
    add_table_output(command, predict_.out);
    add_threads(command);
  }

  static void add_table_output(CLI::App* command, std::string& out) {
    command->add_option("--out", out, "Write a .csv, .npz, .mat or .h5 file, not standard output")
        ->type_name("FILE");
  }

  void add_audit() {
    CLI::App* command =
        add_command("audit", "Give the error of Burgers data against the exact solution",
                    [this] { return audit_file(audit_); });
    command->add_option("file", audit_.file, "Text, .npy, .npz, .mat or HDF5")
        ->required()
        ->type_name("FILE");
    command->add_option("--plot", audit_.plot, "Draw the error over x and t, as .svg")
        ->type_name("FILE");
    command->add_flag("--json", audit_.as_json, "Print max_error, rel_l2_error and more");
    add_problem_options(command, audit_.problem);
    add_threads(command);
    command->footer(
        "Without --initial, what is not given is that of the paper's problem or of "
        "Basdevant's,\nwhichever the data start as.");
  }

  void add_burgers() {
    CLI::App* command = add_command("burgers", "Solve u_t + mu u u_x = nu u_xx, and print x,t,u",
                                    [this] { return solve_burgers(burgers_); });
    add_problem_options(command, burgers_.problem);
    CLI::Option* points =
        command->add_option("--at", burgers_.points, "Solve at these points: columns x and t")
            ->type_name("FILE");
    const auto of_grid = [&](const char* name, double& value, const char* description) {
      return add_number(command, name, description, [&value](double given) { value = given; })
          ->default_str(fmt::format("{}", value))
          ->excludes(points);
    };
    CLI::Option* dx = of_grid("--dx", burgers_.dx, "Spacing of the grid in x");
    CLI::Option* nx =
        command->add_option("--nx", burgers_.nx, "Or its number of nodes, with both ends")
            ->check(CLI::Range(2, 100'000'000).description(""))
            ->type_name("N")
            ->excludes(points, dx);
    command
        ->add_flag("--cell-centres", burgers_.cell_centres,
                   "Put those in the middle of N cells, as PDEBench does")
        ->needs(nx);
    of_grid("--dt", burgers_.dt, "Spacing of the grid in t");
    of_grid("--t-max", burgers_.t_max, "Last time of the grid");
    add_table_output(command, burgers_.out);
    add_threads(command);
    command->footer(
        "Basdevant's problem:\n  approxgap burgers --mu 1 --nu 0.003183098861837907 --initial "
        "\"-sin(pi*x)\" --out u.csv");
  }

  CLI::App app_{
      "Trains populations of small networks, and measures the lowest true L2 error they attain "
      "against the grid size.",
      "approxgap"};
  std::function<int()> action_;
  int threads_ = available_cores();
  RunOptions run_;
  bool as_json_ = false;
  PaperOptions paper_;
  std::string report_folder_;
  ExportOptions export_;
  PredictOptions predict_;
  BurgersOptions burgers_;
  AuditOptions audit_;
};

}  // namespace
}  // namespace approxgap::cli

int main(int argc, char** argv) {
  try {
    return approxgap::cli::CommandLine().execute(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "approxgap: " << error.what() << '\n';
    const bool bad_input = dynamic_cast<const approxgap::BadInput*>(&error) != nullptr;
    return bad_input ? approxgap::cli::kBadInput : approxgap::cli::kFailed;
  }
}
