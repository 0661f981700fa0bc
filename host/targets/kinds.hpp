// The built-in targets. Each is a source file of its own.
#pragma once

#include "host/targets/target.hpp"

namespace approxgap {

TargetKind step_kind();
TargetKind burgers_kind();
TargetKind ackley_kind();
TargetKind cantor_kind();
TargetKind expression_kind();
TargetKind file_kind();

inline std::vector<TargetKind> built_in_targets() {
  return {step_kind(),   burgers_kind(),    ackley_kind(),
          cantor_kind(), expression_kind(), file_kind()};
}

}  // namespace approxgap
