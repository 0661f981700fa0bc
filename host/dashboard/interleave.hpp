// Times two builds in turns, so that a machine's drift meets both alike.
#pragma once

#include <array>

#include "host/dashboard/suite_result.hpp"

namespace approxgap::dashboard {

// Each path is an approxgap-bench, or a folder that has one. Every round gives one repetition of
// each, from processes of their own.
std::array<SuiteResult, 2> run_interleaved(const std::array<std::filesystem::path, 2>& builds,
                                           int rounds, const std::string& device);

}  // namespace approxgap::dashboard
