// Diagnoses as text, as JSON, and as the study to run next.
#pragma once

#include "host/diagnose/diagnosis.hpp"

namespace approxgap {

std::string findings_as_text(std::span<const Diagnosis> diagnoses, const Settings& target);
std::string findings_as_json(std::span<const Diagnosis> diagnoses, const Settings& target);
std::string next_study(std::span<const Diagnosis> diagnoses, const Settings& target);

}  // namespace approxgap
