// The course of a run's training. Each stage has a main phase, and may have a warm-up before it.
// Adaptive sampling cuts a main phase into legs, and adds nodes between them.
#pragma once

#include "host/study/study.hpp"
#include "host/study/sweep_keys.hpp"

namespace approxgap {

struct Leg {
  int stage;
  Phase phase;
  long long steps_before;  // that earlier phases were given
  long long last_step;     // of the phase
  bool adds_nodes;         // when it ends; if not, so does the phase
};

std::vector<Leg> course_of(const Settings& settings);

// The work of one step, and of whole runs, in about the time of one multiply-add in fp32.
double step_cost(const Shape& shape, Precision precision, const TrainingSettings& training);
double step_cost(const Settings& settings, const Domain& domain, Phase phase);
double run_cost(const Settings& settings, const Domain& domain);
std::vector<double> run_costs(std::span<const Run> runs, const Domain& domain);
double total_cost(std::span<const Run> runs, const Domain& domain);

// About as many as a run trains on.
int expected_nodes(const Settings& settings, const Domain& domain);

}  // namespace approxgap
