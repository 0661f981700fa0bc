// Classical fits on a run's nodes, with at most as many parameters as the run has.
#pragma once

#include <atomic>
#include <map>

#include "host/baselines/errors.hpp"
#include "host/measure/held_out.hpp"
#include "host/measure/meter.hpp"

namespace approxgap {

// The true L2 errors, or those on the nodes held out, for each of the parameter counts. `data` is
// scaled by `scaling`. Once `stop` is not zero the result is incomplete.
std::map<int, BaselineErrors> fit_baselines(const Meter& meter, const Dataset& data,
                                            const Scaling& scaling,
                                            std::span<const int> parameter_counts,
                                            const std::atomic<int>& stop,
                                            const HeldOut* held_out = nullptr);

}  // namespace approxgap
