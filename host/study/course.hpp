// The course of a run's training. Each stage has a main phase, and may have a warm-up before it.
// Adaptive sampling cuts a main phase into legs, and adds nodes between them.
#pragma once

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

// The work of one step, and of a whole run, in about the time of one multiply-add in fp32.
double step_cost(const Settings& settings, const Domain& domain, Phase phase);
double run_cost(const Settings& settings, const Domain& domain);

}  // namespace approxgap
