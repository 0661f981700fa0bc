#include "host/data/axis_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "host/common/bad_input.hpp"
#include "host/common/text.hpp"

namespace approxgap::data {
namespace {

constexpr std::size_t kMostAxes = 8;

Extents squeezed(Extents shape) {
  std::erase(shape, 1);
  return shape;
}

class OrderFinder {
 public:
  OrderFinder(const Roles& roles, const ReadingOptions& options)
      : coordinates_(roles.coordinates),
        values_(roles.values.value()),
        options_(options),
        is_pdebench_(bare_name(values_.name) == "tensor") {
    if (values_.shape.size() > kMostAxes || std::ranges::count(values_.shape, 0) > 0)
      throw BadInput(fmt::format("the values have the shape {}", describe(values_.shape)));
    name_axes();
  }

  AxisOrder find() {
    std::vector<int> axes;
    search(axes);
    if (best_.empty()) throw BadInput("the shapes do not fit together: " + describe_shapes());
    if (best_.size() > 1) {
      throw BadInput(fmt::format(
          R"(the lengths leave the order of the axes open: {}; set 'axes' to "{}" or "{}")",
          describe_shapes(), spell(best_[0]), spell(best_[1])));
    }
    AxisOrder order{best_[0], {}};
    const std::vector<std::size_t> left = axes_left(order.axes);
    const std::size_t samples = left.empty() ? 1 : values_.shape[left[0]];
    if (!left.empty() && !options_.sample && !is_pdebench_) {
      throw BadInput(
          fmt::format("no coordinate fits the axis of length {}: {}; name it as 'x', 'y' or 't', "
                      "or set 'sample' to an index along it",
                      samples, describe_shapes()));
    }
    const auto index = static_cast<std::size_t>(options_.sample.value_or(0));
    if (index >= samples)
      throw BadInput(fmt::format("'sample' must be from 0 to {}, not {}", samples - 1, index));
    if (!left.empty()) order.sample = {left[0], index};
    return order;
  }

 private:
  void name_axes() {
    if (options_.axes.empty() && is_pdebench_ && values_.shape.size() == coordinates_.size() + 1) {
      axis_names_ = {"sample"};
      for (const Coordinate& coordinate : coordinates_)
        axis_names_.insert(coordinate.role == kT ? axis_names_.begin() + 1 : axis_names_.end(),
                           kRoleNames[coordinate.role]);
    }
    if (options_.axes.empty()) return;
    boost::split(axis_names_, lower_case(options_.axes), boost::is_any_of(", "),
                 boost::token_compress_on);
    if (axis_names_.size() == squeezed(values_.shape).size()) {
      for (std::size_t axis = 0; axis < values_.shape.size(); ++axis) {
        if (values_.shape[axis] == 1) axis_names_.insert(axis_names_.begin() + axis, "");
      }
    }
    if (axis_names_.size() != values_.shape.size())
      throw BadInput(fmt::format("'axes' is \"{}\", but the values have the shape {}",
                                 options_.axes, describe(values_.shape)));
  }

  [[nodiscard]] bool is_mesh(const Coordinate& coordinate) const {
    return coordinate.array && squeezed(coordinate.array->shape) == squeezed(values_.shape);
  }

  [[nodiscard]] bool fits(const Coordinate& coordinate, int axis) const {
    const Extents own = coordinate.array ? squeezed(coordinate.array->shape) : Extents{0};
    if (own.empty() || is_mesh(coordinate)) return axis == kNoAxis;
    if (axis == kNoAxis || own.size() > 1 || values_.shape[axis] == 1) return false;
    if (!axis_names_.empty() && axis_names_[axis] != kRoleNames[coordinate.role]) return false;
    // PDEBench lists one time more than it stores.
    const bool has_spare =
        is_pdebench_ && coordinate.role == kT && own[0] == values_.shape[axis] + 1;
    return !coordinate.array || own[0] == values_.shape[axis] || has_spare;
  }

  [[nodiscard]] std::vector<std::size_t> axes_left(const std::vector<int>& axes) const {
    std::vector<std::size_t> left;
    if (std::ranges::any_of(coordinates_, [&](const Coordinate& each) { return is_mesh(each); }))
      return left;
    for (int axis = 0; axis < std::ssize(values_.shape); ++axis) {
      if (values_.shape[axis] > 1 && std::ranges::count(axes, axis) == 0) left.push_back(axis);
    }
    return left;
  }

  // Keeps the ways that leave the fewest axes without a coordinate: at most one, of samples.
  void search(std::vector<int>& axes) {
    if (axes.size() == coordinates_.size()) {
      const std::size_t left = axes_left(axes).size();
      if (left < fewest_left_) best_.clear();
      if (left <= fewest_left_) best_.push_back(axes);
      fewest_left_ = std::min(fewest_left_, left);
      return;
    }
    for (int axis = kNoAxis; axis < std::ssize(values_.shape); ++axis) {
      if (!fits(coordinates_[axes.size()], axis)) continue;
      axes.push_back(axis);
      search(axes);
      axes.pop_back();
    }
  }

  [[nodiscard]] std::string spell(const std::vector<int>& axes) const {
    std::vector<std::string> names(values_.shape.size(), "sample");
    for (std::size_t k = 0; k < axes.size(); ++k) {
      if (axes[k] != kNoAxis) names[axes[k]] = kRoleNames[coordinates_[k].role];
    }
    return fmt::format("{}", fmt::join(names, ","));
  }

  [[nodiscard]] std::string describe_shapes() const {
    std::string text = "the values are " + describe(values_.shape);
    for (const Coordinate& each : coordinates_)
      text += fmt::format(", {} is {}", kRoleNames[each.role],
                          each.array ? describe(each.array->shape) : "a range");
    return text;
  }

  const std::vector<Coordinate>& coordinates_;
  const Array& values_;
  const ReadingOptions& options_;
  bool is_pdebench_;
  std::vector<std::string> axis_names_;
  std::vector<std::vector<int>> best_;
  std::size_t fewest_left_ = 1;
};

}  // namespace

AxisOrder find_axis_order(const Roles& roles, const ReadingOptions& options) {
  return OrderFinder(roles, options).find();
}

}  // namespace approxgap::data
