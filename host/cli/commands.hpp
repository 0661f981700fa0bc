// The subcommands. Each returns the exit status, or throws.
#pragma once

#include <string>

#include "host/cli/problem_options.hpp"
#include "host/run/job.hpp"

namespace approxgap::cli {

struct RunOptions {
  std::string study;
  std::string device = "auto";
  bool dry_run = false;
  JobOptions job;
};
int run_study(const RunOptions& options);
int diagnose_study(const RunOptions& options, bool as_json);

// Lists the shipped studies, or prints the one that is named.
int show_studies(const std::string& name);

struct PaperOptions {
  bool quick = false;
  std::string studies;  // a folder, whose files replace the shipped ones
};
int reproduce_paper(const RunOptions& options, const PaperOptions& paper_options);

int rebuild_report(const std::string& folder_name);
int show_status(const std::string& folder_name, bool as_json);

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

struct CompareOptions {
  std::string base;
  std::string changed;
  bool interleave = false;
  int rounds = 20;
  std::string device = "auto";
  std::optional<double> least_slowdown;  // in percent
  double least_error_growth = 10;
};
int compare_builds(const CompareOptions& options);
int convert_result(const std::string& file, const std::string& format);
int write_history(const std::string& folder, const std::string& out);

}  // namespace approxgap::cli
