// A claim of the paper, and the rule that turns measurements into a verdict on it.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "host/report/figure.hpp"

namespace approxgap::paper {

// One that could not be made is NaN.
struct Reading {
  double value = std::numeric_limits<double>::quiet_NaN();
  double uncertainty = 0;
};

Reading operator/(const Reading& above, const Reading& below);

// Of log y against log x, by least squares. The uncertainty reaches the farthest local slope.
Reading log_slope(const Curve& curve);

enum class Relation { kNear, kAtLeast, kAtMost };
enum class Verdict { kHolds, kFails, kConditional, kInconclusive };

const char* name_of(Verdict verdict);

struct Check {
  std::string quantity;
  Reading measured;
  Relation relation;
  double predicted;
  double tolerance = 0;

  // It holds or fails only if it would for every value within the uncertainty.
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] std::string prediction() const;  // "0.5 ± 0.05", "at least 2"
};

// Shown beside a claim; it has no say in the verdict.
struct Remark {
  std::string quantity;
  Reading measured;
};

// Checks are parts, all of which the claim needs, or cases, in some of which it may hold.
enum class Combine { kParts, kCases };

struct Claim {
  std::string id;
  std::string source;  // where the paper makes it
  std::string statement;
  std::vector<Check> checks;
  std::vector<Remark> remarks = {};
  Combine combine = Combine::kParts;

  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] std::string rule() const;

  // The first of those that decide the verdict.
  [[nodiscard]] const Check& deciding_check() const;
};

}  // namespace approxgap::paper
