// One run of the benchmark suite, as Google Benchmark's JSON holds it. See docs/dashboards.md.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace approxgap::dashboard {

// The suite's counters. JSON has no infinity, so a run that diverged has the error kDiverged.
constexpr const char* kThroughputCounter = "model_steps_per_second";
constexpr const char* kErrorCounter = "attainable_error";
constexpr std::string_view kSeedCounterPrefix = "error_of_seed_";
constexpr double kDiverged = 1e100;

// After the kernel in a label. A counter of zeros would put a NaN among the statistics.
constexpr std::string_view kThrottledSuffix = " (throttled)";

struct Spread {
  double low;  // the quartiles
  double value;
  double high;
};

Spread spread_of(std::vector<double> values);

// A time, with a value for each repetition, or an error, with one for each seed.
struct Metric {
  std::string name;
  std::string kernel = {};
  std::string failure = {};  // if not empty, there are no values
  std::vector<double> seconds = {};
  std::vector<double> throughputs = {};  // of training
  int throttled = 0;                     // repetitions
  std::map<long long, double> errors = {};
  double attainable_error = 0;

  [[nodiscard]] bool is_error() const { return !errors.empty(); }

  // Around the median time, or the attainable error.
  [[nodiscard]] Spread spread() const;
};

struct SuiteResult {
  std::string suite;   // with its version
  std::string device;  // with all that decides its speed
  std::string commit;  // with "-dirty" for uncommitted changes
  std::string compiler = {};
  std::string driver = {};
  std::string date = {};
  long long commit_time = 0;
  std::map<std::string, Metric> metrics = {};

  void add_repetitions(const SuiteResult& more);
};

// Throws BadInput.
SuiteResult read_suite_result(const std::filesystem::path& path);

// The errors in a complete results folder, for each configuration and dx. Its target is its suite.
SuiteResult read_folder_errors(const std::filesystem::path& path);

}  // namespace approxgap::dashboard
