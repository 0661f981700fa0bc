#pragma once

#include "kernels/math/activations/relu.hpp"
#include "kernels/math/activations/sigmoid.hpp"
#include "kernels/math/activations/sigmoid_by_tanh.hpp"
#include "kernels/math/activations/sine.hpp"
#include "kernels/math/activations/tanh.hpp"
#include "kernels/math/type_list.hpp"

namespace approxgap {

using Activations = TypeList<Sigmoid, Relu, Tanh, SigmoidByTanh, Sine>;
constexpr int kActivationCount = Activations::kCount;

// A place in that list. Only those that the code singles out need a name.
enum class Activation { kSigmoid, kRelu, kTanh, kSigmoidByTanh, kSine };

template <Activation kActivation>
using ActivationType = decltype(type_at<static_cast<int>(kActivation)>(Activations{}));

template <class Visitor>
APPROXGAP_INLINE auto visit_activation(Activation activation, const Visitor& visitor) {
  return visit_type<Activations>(static_cast<int>(activation), visitor);
}

}  // namespace approxgap
