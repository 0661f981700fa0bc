// The flags that `burgers` and `audit` share.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <functional>

#include "host/cli/problem_options.hpp"

namespace approxgap::cli {

// Through strtod: CLI11 would round twice, by way of long double.
inline CLI::Option* add_number(CLI::App* command, const char* name, const char* description,
                               const std::function<void(double)>& take) {
  const auto parse = [take](const CLI::results_t& words) {
    char* end = nullptr;
    take(std::strtod(words.back().c_str(), &end));
    return !words.back().empty() && *end == '\0';
  };
  return command->add_option(name, parse, description)->type_name("NUMBER");
}

inline void add_reading_options(CLI::App* command, data::ReadingOptions& reading) {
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

inline void add_problem_options(CLI::App* command, ProblemOptions& options) {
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

}  // namespace approxgap::cli
