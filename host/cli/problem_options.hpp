// The Burgers problem that `burgers` and `audit` are given.
#pragma once

#include <optional>

#include "host/burgers/problem.hpp"
#include "host/data/roles.hpp"
#include "host/data/samples.hpp"

namespace approxgap::cli {

// What is not given is the paper's.
struct ProblemOptions {
  std::optional<double> mu;
  std::optional<double> nu;
  std::optional<std::string> initial;
  std::string initial_file;
  std::optional<double> x_min;
  std::optional<double> x_max;
  std::optional<double> tolerance;
  std::string boundary;
  std::optional<double> left;
  std::optional<double> right;
  data::ReadingOptions reading;
};

burgers::Problem problem_of(const ProblemOptions& options, const burgers::Problem& defaults = {});

void print_source(const data::Samples& samples, const std::string& path);

// Says what it read.
data::Samples read_and_describe(const std::string& path, const data::ReadingOptions& options);

}  // namespace approxgap::cli
