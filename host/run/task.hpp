// A group of runs that train together, from their first weights to their stored results.
#pragma once

#include "host/measure/held_out.hpp"
#include "host/run/workshop.hpp"

namespace approxgap {

struct TaskMember {
  const Run* run;
  std::shared_ptr<const Dataset> data;
  double cost;
  BaselineErrors baselines = {};                 // unless the nodes are still to be chosen
  std::shared_ptr<const HeldOut> held_out = {};  // for a file
};

// Its members have one shape, precision and course.
struct Task {
  Shape shape;
  Precision precision;
  KernelChoice kernel;
  std::vector<TaskMember> members;
  double cost = 0;
};

void perform(const Task& task, const Workshop& workshop);

}  // namespace approxgap
