// The subcommands. Each returns the exit status, or throws.
#pragma once

#include <string>

#include "host/cli/problem_options.hpp"

namespace approxgap::cli {

struct RunOptions {
  std::string study;
  std::string out;
  std::string device = "auto";
  std::string shard = "0/1";
  double checkpoint_seconds = 30;
  bool dry_run = false;
  bool allow_mixed = false;
};
int run_study(const RunOptions& options);
int diagnose_study(const RunOptions& options, bool as_json);

struct PaperOptions {
  bool quick = false;
  std::string studies;  // a folder, whose files replace the shipped ones
};
int reproduce_paper(const RunOptions& options, const PaperOptions& paper_options);

int rebuild_report(const std::string& folder_name);

struct ExportOptions {
  std::string folder;
  std::string run_id;
  std::string out;
};
int export_network(const ExportOptions& options);

struct PredictOptions {
  std::string source;  // a results folder, or an exported network
  std::string run_id = "best";
  std::string points;
  std::string out;  // if none, standard output
};
int predict(const PredictOptions& options);

struct AuditOptions {
  std::string file;
  ProblemOptions problem;
  std::string plot;
  bool as_json = false;
};
int audit_file(const AuditOptions& options);

struct BurgersOptions {
  ProblemOptions problem;
  std::string points;  // a file; if none, a grid
  double dx = 1e-3;
  int nx = 0;  // if given, in place of dx
  bool cell_centres = false;
  double dt = 1e-2;
  double t_max = 1;
  std::string out;  // if none, standard output
};
int solve_burgers(const BurgersOptions& options);

}  // namespace approxgap::cli
