// A result in the formats of other dashboards.
#pragma once

#include "host/dashboard/suite_result.hpp"

namespace approxgap::dashboard {

// github-action-benchmark's customSmallerIsBetter and customBiggerIsBetter, and the Bencher Metric
// Format.
inline const std::vector<std::string> kExportFormats{"github-smaller", "github-bigger", "bencher"};

// Throws if a benchmark failed: these formats could only leave it out.
std::string export_result(const SuiteResult& result, const std::string& format);

}  // namespace approxgap::dashboard
