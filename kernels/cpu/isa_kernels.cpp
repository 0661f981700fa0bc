// Compiled once for each instruction set, with APPROXGAP_ISA naming it.
#include "kernels/cpu/isa_kernels.hpp"

#include "kernels/cpu/evaluate.hpp"
#include "kernels/cpu/train.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {
namespace {

template <class T>
void train_any(const TrainJob<T>& job) {
  visit_activation(job.network.activation, [&](auto type) { train<decltype(type)>(job); });
}

void evaluate_any(const EvaluateJob& job) {
  visit_activation(job.network.activation, [&](auto type) { evaluate<decltype(type)>(job); });
}

void trace_any(const TraceJob& job) {
  visit_activation(job.network.activation, [&](auto type) { trace<decltype(type)>(job); });
}

}  // namespace

const IsaKernels kKernels = {.widest_narrow = kWidestNarrow,
                             .train_fp32 = train_any<float>,
                             .train_fp64 = train_any<double>,
                             .evaluate = evaluate_any,
                             .trace = trace_any};

}  // namespace approxgap::cpu::APPROXGAP_ISA
