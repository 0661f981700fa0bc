#pragma once

#include <memory>
#include <string>

namespace approxgap {

// A user's formula in x. Threads may share it.
class Expression {
 public:
  // Throws BadInput, with the position of the mistake.
  explicit Expression(const std::string& text);
  ~Expression();

  // Throws BadInput where the value is not finite.
  double operator()(double x) const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace approxgap
