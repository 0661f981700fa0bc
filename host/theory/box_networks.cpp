#include "host/theory/box_networks.hpp"

#include "kernels/cpu/cpu_backend.hpp"

namespace approxgap::theory {
namespace {

// A first-layer unit, on n times the distance inside a face.
struct FaceUnit {
  double scale;
  double shift;
  double weight;  // into the second layer
};

struct Recipe {
  Activation activation;
  std::vector<FaceUnit> lower_face;
  std::vector<FaceUnit> upper_face;
  double bias;
  double output_weight = 1;
};

Recipe recipe_of(Construction construction, double n, int d) {
  using enum Construction;
  const std::vector<FaceUnit> step{{1, 0, n}};
  const std::vector<FaceUnit> ramp{{1, 0.5, 1}, {1, -0.5, -1}};
  const std::vector<FaceUnit> outside{{-1, 0, -1}};
  switch (construction) {
    case kSigmoidAsPrinted:
      return {Activation::kSigmoid, step, step, -n * (d + 0.5)};
    case kSigmoidCorrected:
      return {Activation::kSigmoid, step, step, -n * (2 * d - 0.5)};
    case kReluAsPrinted:
      return {Activation::kRelu, ramp, {{1, -0.5, 1}}, 1 / n - 2 * d};
    case kReluWholeRamps:
      return {Activation::kRelu, ramp, ramp, 1 / n - 2 * d};
    case kReluSmallestRepair:
      return {Activation::kRelu, ramp, ramp, 1 / n - 2 * d, n};
    case kReluCorrected:
      return {Activation::kRelu, ramp, ramp, 1.0 - 2 * d};
    default:
      return {Activation::kRelu, outside, outside, 1};
  }
}

Network network_of(Construction construction, const RaisedBox& raised, double gain) {
  const Box& box = raised.box;
  const Recipe recipe = recipe_of(construction, gain, box.dimensions);
  std::vector<double> parameters;
  std::vector<double> weights;
  const auto add_face = [&](const std::vector<FaceUnit>& units, int axis, double face,
                            int inwards) {
    for (const FaceUnit& unit : units) {
      const double slope = unit.scale * gain * inwards;
      for (int k = 0; k < box.dimensions; ++k) parameters.push_back(k == axis ? slope : 0);
      parameters.push_back(unit.shift - slope * face);
      weights.push_back(unit.weight);
    }
  };
  for (int axis = 0; axis < box.dimensions; ++axis) {
    add_face(recipe.lower_face, axis, box.lower[axis], 1);
    add_face(recipe.upper_face, axis, box.upper[axis], -1);
  }
  parameters.insert(parameters.end(), weights.begin(), weights.end());
  parameters.insert(parameters.end(), {recipe.bias, raised.height * recipe.output_weight, 0});
  return {{box.dimensions, {static_cast<int>(weights.size()), 1}, recipe.activation}, parameters};
}

}  // namespace

Network box_network(Construction construction, std::span<const RaisedBox> boxes, double gain) {
  Network sum = network_of(construction, boxes.front(), gain);
  for (const RaisedBox& box : boxes.subspan(1))
    sum = side_by_side(sum, network_of(construction, box, gain));
  return sum;
}

Measurement box_network_error(Construction construction, const Box& domain,
                              const std::vector<RaisedBox>& boxes, double gain, double tolerance) {
  const BoxSum target(domain, boxes, {0.5 / gain});
  const Network network = box_network(construction, boxes, gain);
  return Meter(target).measure(*make_cpu_backend(), {&network, 1}, tolerance)[0];
}

}  // namespace approxgap::theory
