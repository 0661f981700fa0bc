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
  name = "step"             # step, burgers, ackley or cantor; or expression = "sin(3*x)"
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
    add_burgers();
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

  void add_burgers() {
    CLI::App* command =
        add_command("burgers", "Solve u_t + mu u u_x = nu u_xx, periodic in x, and print x,t,u",
                    [this] { return solve_burgers(burgers_); });
    const auto number = [&](const char* name, double& value, const char* description) {
      // Through strtod: CLI11 would round twice, by way of long double.
      const auto parse = [&value](const CLI::results_t& words) {
        char* end = nullptr;
        value = std::strtod(words.back().c_str(), &end);
        return !words.back().empty() && *end == '\0';
      };
      return command->add_option(name, parse, description)
          ->type_name("NUMBER")
          ->default_str(fmt::format("{}", value));
    };
    burgers::Problem& problem = burgers_.problem;
    number("--mu", problem.mu, "Advection coefficient");
    number("--nu", problem.nu, "Viscosity");
    command->add_option("--initial", problem.initial, "u at t = 0, as a formula in x")
        ->capture_default_str()
        ->type_name("EXPR");
    number("--x-min", problem.x_min, "Start of the period");
    number("--x-max", problem.x_max, "End of the period");
    number("--tolerance", problem.tolerance, "Largest error allowed");
    CLI::Option* points =
        command->add_option("--at", burgers_.points, "Solve at these points: columns x and t")
            ->type_name("FILE");
    number("--dx", burgers_.dx, "Spacing of the grid in x")->excludes(points);
    number("--dt", burgers_.dt, "Spacing of the grid in t")->excludes(points);
    number("--t-max", burgers_.t_max, "Last time of the grid")->excludes(points);
    command->add_option("--out", burgers_.out, "Write this CSV file, not standard output")
        ->type_name("FILE");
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
  BurgersOptions burgers_;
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
