// What runs will take, before they are done.
#pragma once

#include "host/study/study.hpp"
#include "host/targets/target.hpp"
#include "kernels/backend.hpp"

namespace approxgap {

struct WorkEstimate {
  int most_parameters = 0;
  double most_nodes = 0;
  double bytes = 0;  // on the host, at the peak
  double training_seconds = 0;
};

// Times a few steps of the costliest kinds of run, for a second or two in all. The report at the
// end holds all of the study's runs.
WorkEstimate estimate_work(std::span<const Run> runs, std::size_t runs_in_study,
                           const Domain& domain, Backend& backend);

}  // namespace approxgap
