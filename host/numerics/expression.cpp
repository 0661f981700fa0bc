#include "host/numerics/expression.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <cmath>
#include <mutex>
#include <numbers>
#include <regex>

#include "host/common/bad_input.hpp"

namespace approxgap {

struct Expression::Parser {
  std::string text;
  std::mutex mutex;
  mu::Parser parser;
  double x = 0;
};

Expression::Expression(const std::string& text) : parser_(std::make_unique<Parser>()) {
  parser_->text = text;
  // muparser would take "x=0" as an assignment, and "0,5*x" as a list whose value is "5*x".
  if (std::regex_search(text, std::regex("(^|[^<>=!])=([^=]|$)"))) {
    throw BadInput(fmt::format("in \"{}\": write == to compare", text));
  }
  mu::Parser& parser = parser_->parser;
  try {
    parser.ClearConst();  // its own _pi has only 13 digits
    parser.DefineConst("pi", std::numbers::pi);
    parser.DefineConst("e", std::numbers::e);
    parser.DefineVar("x", &parser_->x);
    parser.SetExpr(std::regex_replace(text, std::regex(R"(\*\*)"), "^ "));
    parser.Eval();
  } catch (const mu::Parser::exception_type& error) {
    throw BadInput(fmt::format("in \"{}\": {}", text, error.GetMsg()));
  }
  if (parser.GetNumResults() != 1) {
    throw BadInput(fmt::format("in \"{}\": a comma makes a list; use a decimal point", text));
  }
}

Expression::~Expression() = default;

double Expression::operator()(double x) const {
  const std::lock_guard lock(parser_->mutex);
  parser_->x = x;
  const double value = parser_->parser.Eval();
  if (!std::isfinite(value)) {
    throw BadInput(fmt::format("\"{}\" is not finite at x = {}", parser_->text, x));
  }
  return value;
}

}  // namespace approxgap
