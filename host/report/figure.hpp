// A plot that is drawn without a browser: curves, or a map of a function of two variables.
#pragma once

#include <functional>
#include <string>

#include "host/numerics/box.hpp"

namespace approxgap {

struct Axis {
  const char* title;
  bool log = false;
};

enum class Style { kDots, kLine, kReference };

struct CurvePoint {
  double x;
  double y;
  double low = y;  // of a band
  double high = y;
};

struct Curve {
  std::string name;
  std::vector<CurvePoint> points;
  Style style = Style::kDots;
};

Curve curve_of(std::string name, const std::vector<double>& xs,
               const std::function<double(double)>& function, Style style = Style::kDots);

// `count` values from first to last, in equal steps or equal ratios.
std::vector<double> even_steps(double first, double last, int count);
std::vector<double> even_ratios(double first, double last, int count);

struct Map {
  Box box;
  int columns = 0;
  int rows = 0;
  std::vector<double> values = {};  // NaN where there is none
  std::string scheme = {};          // of Vega's
};

Map map_of(const Box& box, int side,
           const std::function<std::vector<double>(const TensorGrid&)>& function,
           std::string scheme = "viridis");

struct Figure {
  std::string id;  // names its files
  std::string title;
  Axis x;
  Axis y;
  std::vector<Curve> curves = {};
  Map map = {};
};

// The least and the greatest x of its curves, if they have points.
std::vector<double> span_of(const Figure& figure);

std::string as_csv(const Figure& figure);

std::vector<std::string> as_svg(std::span<const Figure> figures);

}  // namespace approxgap
