// Trains on a function of your own. See docs/library.md.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace approxgap {

// x, y and z. Those past the domain's are 0.
using Point = std::array<double, 3>;

struct Function {
  std::string name;

  // For each of 1 to 3 inputs, ascending: the start, any places where it jumps or has a narrow
  // feature, and the end.
  std::vector<std::vector<double>> domain;

  // Several threads call it at once.
  std::function<double(const Point&)> value;
};

// As the options of `approxgap run`.
struct Options {
  std::string out;
  std::string device = "auto";
  std::string shard = "0/1";
  int threads = 0;  // all allowed cores
  double checkpoint_seconds = 30;
  bool allow_mixed = false;
  bool catch_signals = false;  // SIGINT, SIGTERM and SIGUSR1 then save the work and return
  bool quiet = false;          // no progress on standard error
};

struct LowestError {
  double dx;
  double error;
  bool grid_limited;
  std::string configuration;
};

struct Results {
  int stop_signal = 0;                                // if one was caught, the rest is empty
  std::string summary;                                // as the command prints it
  std::vector<LowestError> minimum_attainable_error;  // the coarsest grid first
  std::size_t missing_runs = 0;                       // of other shards

  // The run with the lowest L2 error; empty if none has a finite one.
  std::function<double(const Point&)> best_network;
  double best_l2_error = 0;
};

// `sweeps` is a study file without [target]. Fills the results folder, or resumes doing so.
// Throws std::runtime_error, or whatever the function throws.
[[gnu::visibility("default")]] Results run(const Function& function, const std::string& sweeps,
                                           const Options& options);

}  // namespace approxgap
