#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <functional>

#include "host/cli/commands.hpp"
#include "host/cli/problem_flags.hpp"
#include "host/common/bad_input.hpp"
#include "host/common/build_info.hpp"
#include "host/dashboard/exports.hpp"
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

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", fmt::format("approxgap {} (commit {}, build {})",
                                                   kBuild.version, kBuild.commit, kBuild.id));
    app_.footer(
        "Exit status: 0 done, 1 failed or a regression, 2 bad input, 128 + N stopped by signal N "
        "with all work "
        "saved.");
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(32);
    add_run();
    add_diagnose();
    add_paper();
    add_studies();
    add_status();
    add_report();
    add_export();
    add_predict();
    add_burgers();
    add_audit();
    add_compare();
    add_convert();
    add_history();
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
    command->add_option("study", run_.study, "A TOML file, or the name of a shipped study")
        ->required()
        ->type_name("FILE");
    add_training_options(command, folder_description);
    command->footer(kStudyExample);
  }

  void add_training_options(CLI::App* command, const char* folder_description) {
    command->add_option("--out", run_.job.out, folder_description)->required()->type_name("DIR");
    command->add_option("--device", run_.device, "auto, cpu, cuda, cuda:N or cuda:all")
        ->capture_default_str()
        ->type_name("NAME");
    add_threads(command);
    command
        ->add_option("--checkpoint-every", run_.job.checkpoint_seconds, "How often work is saved")
        ->capture_default_str()
        ->type_name("SECONDS");
    command->add_flag("--dry-run", run_.dry_run,
                      "Give the runs, the memory and the time; write nothing");
    command->add_flag("--allow-mixed", run_.job.allow_mixed,
                      "Add to results of another build or kind of device");
  }

  void add_run() {
    CLI::App* command =
        add_command("run", "Train and measure a study's networks, or resume doing so",
                    [this] { return run_study(run_); });
    add_study_options(command, "Folder for runs.csv, summary.json and report.html");
    command
        ->add_option("--shard", run_.job.shard,
                     "Do share I of N, from 0, or auto under Slurm or MPI; shards share a folder")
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

  void add_studies() {
    add_command("studies", "List the shipped studies, or print one",
                [this] { return show_studies(run_.study); })
        ->add_option("name", run_.study, "The one to print")
        ->type_name("NAME");
  }

  void add_status() {
    CLI::App* command =
        add_command("status", "Show a study's progress, failures and missing shards",
                    [this] { return show_status(path_, as_json_); });
    command->add_option("folder", path_, "A results folder")->required()->type_name("DIR");
    command->add_flag("--json", as_json_, "Print complete, missing_shards and more");
  }

  void add_report() {
    CLI::App* command = add_command(
        "report", "Rebuild runs.csv, summary.json and report.html, and say what is missing",
        [this] { return rebuild_report(path_); });
    command->add_option("folder", path_, "A results folder")->required()->type_name("DIR");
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

  void add_compare() {
    CLI::App* command =
        add_command("compare", "Fail if a build is slower or less accurate; print Markdown",
                    [this] { return compare_builds(compare_); });
    command->add_option("base", compare_.base, "A result of approxgap-bench, or a results folder")
        ->required()
        ->type_name("PATH");
    command->add_option("new", compare_.changed, "Another of the same kind")
        ->required()
        ->type_name("PATH");
    CLI::Option* interleave = command->add_flag("--interleave", compare_.interleave,
                                                "The paths are two builds: time them in turns");
    command->add_option("--rounds", compare_.rounds, "How many turns each")
        ->check(CLI::Range(5, 1000).description(""))
        ->capture_default_str()
        ->needs(interleave)
        ->type_name("N");
    command->add_option("--device", compare_.device, "And on what")
        ->capture_default_str()
        ->needs(interleave)
        ->type_name("NAME");
    add_number(command, "--min-slowdown", "The percentage that counts: 5 if interleaved, else 10",
               [this](double given) { compare_.least_slowdown = given; });
    add_number(command, "--min-error-growth", "The same for errors", [this](double given) {
      compare_.least_error_growth = given;
    })->default_str(fmt::format("{}", compare_.least_error_growth));
  }

  void add_convert() {
    CLI::App* command = add_command("convert", "Print a benchmark result in a dashboard's format",
                                    [this] { return convert_result(path_, format_); });
    command->add_option("file", path_, "A result of approxgap-bench")
        ->required()
        ->type_name("FILE");
    command
        ->add_option("--to", format_, fmt::format("{}", fmt::join(dashboard::kExportFormats, ", ")))
        ->check(CLI::IsMember(dashboard::kExportFormats).description(""))
        ->required()
        ->type_name("FORMAT");
  }

  void add_history() {
    CLI::App* command = add_command("history", "Draw the trends in a folder of benchmark results",
                                    [this] { return write_history(path_, page_); });
    command->add_option("folder", path_, "Results of approxgap-bench, here or one folder down")
        ->required()
        ->type_name("DIR");
    command->add_option("--out", page_, "The page; history.html in that folder by default")
        ->type_name("FILE");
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
  std::string path_;
  ExportOptions export_;
  PredictOptions predict_;
  BurgersOptions burgers_;
  AuditOptions audit_;
  CompareOptions compare_;
  std::string format_;
  std::string page_;
};

}  // namespace
}  // namespace approxgap::cli

int main(int argc, char** argv) {
  // Or libzip would look at that file again for every entry of an archive: half of a large report.
  setenv("TZ", ":/etc/localtime", 0);
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of files is then an error like a full disk
  try {
    return approxgap::cli::CommandLine().execute(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "approxgap: " << error.what() << '\n';
    const bool bad_input = dynamic_cast<const approxgap::BadInput*>(&error) != nullptr;
    return bad_input ? approxgap::cli::kBadInput : approxgap::cli::kFailed;
  }
}
