#pragma once

#include <approxgap/approxgap.hpp>

#include "host/study/study.hpp"

namespace approxgap {

// A study of the function with no runs yet. Its settings have a digest of the function's values,
// so that a changed function is another target. Throws BadInput.
Study study_of(const Function& function);

}  // namespace approxgap
