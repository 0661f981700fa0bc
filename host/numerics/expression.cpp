#include "host/numerics/expression.hpp"

#include <fmt/format.h>
#include <muParser.h>
#include <tbb/enumerable_thread_specific.h>

#include <cmath>
#include <numbers>
#include <regex>

#include "host/common/bad_input.hpp"

namespace approxgap {
namespace {

class Parser {
 public:
  Parser(const std::string& text, const std::string& variables)
      : text_(text), variables_(variables) {
    // muparser would take "x=0" as an assignment, and "0,5*x" as a list whose value is "5*x".
    if (std::regex_search(text, std::regex("(^|[^<>=!])=([^=]|$)"))) {
      throw BadInput(fmt::format("in \"{}\": write == to compare", text));
    }
    try {
      parser_.ClearConst();  // its own _pi has only 13 digits
      parser_.DefineConst("pi", std::numbers::pi);
      parser_.DefineConst("e", std::numbers::e);
      for (std::size_t k = 0; k < variables.size(); ++k)
        parser_.DefineVar({variables[k]}, &point_.at(k));
      parser_.SetExpr(std::regex_replace(text, std::regex(R"(\*\*)"), "^ "));
      parser_.Eval();
    } catch (const mu::Parser::exception_type& error) {
      throw BadInput(fmt::format("in \"{}\": {}", text, error.GetMsg()));
    }
    if (parser_.GetNumResults() != 1) {
      throw BadInput(fmt::format("in \"{}\": a comma makes a list; use a decimal point", text));
    }
  }

  [[nodiscard]] bool uses(char variable) const { return parser_.GetUsedVar().contains({variable}); }

  double at(const Point& point) {
    std::ranges::copy(point, point_.begin());
    const double value = parser_.Eval();
    if (std::isfinite(value)) return value;
    std::vector<std::string> place;
    for (std::size_t k = 0; k < variables_.size(); ++k)
      place.push_back(fmt::format("{} = {}", variables_[k], point_[k]));
    throw BadInput(fmt::format("\"{}\" is not finite at {}", text_, fmt::join(place, ", ")));
  }

 private:
  std::string text_;
  std::string variables_;
  std::array<double, kMaxInputs + 1> point_{};
  mu::Parser parser_;
};

}  // namespace

struct Expression::Parsers : tbb::enumerable_thread_specific<Parser> {
  using enumerable_thread_specific::enumerable_thread_specific;
};

Expression::Expression(const std::string& text, const std::string& variables)
    : parsers_(std::make_unique<Parsers>(text, variables)) {
  parsers_->local();
}

Expression::~Expression() = default;

bool Expression::uses(char variable) const { return parsers_->local().uses(variable); }

double Expression::operator()(const Point& point) const { return parsers_->local().at(point); }

void Expression::sample(const TensorGrid& grid, std::span<double> values) const {
  Parser& parser = parsers_->local();
  grid.for_each([&](std::size_t index, const Point& point) { values[index] = parser.at(point); });
}

}  // namespace approxgap
