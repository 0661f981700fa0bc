// Compiled once for each instruction set, with APPROXGAP_ISA naming it.
#include "kernels/cpu/isa_kernels.hpp"

#include "kernels/cpu/evaluate.hpp"
#include "kernels/cpu/single_sample.hpp"
#include "kernels/cpu/train.hpp"

namespace approxgap::cpu::APPROXGAP_ISA {
namespace {

template <class T>
void train_any(const TrainJob<T>& job) {
  visit_activation(job.network.activation, [&](auto type) { train<decltype(type)>(job); });
}

template <class T>
void train_any_on_single_samples(const TrainJob<T>* jobs, int count, T* scratch) {
  visit_activation(jobs->network.activation, [&](auto type) {
    train_on_single_samples<decltype(type)>(jobs, count, scratch);
  });
}

template <class T>
constexpr TrainKernels<T> kTrainKernels{kLanes<T>, train_any<T>, train_any_on_single_samples<T>};

void evaluate_any(const EvaluateJob& job) {
  visit_activation(job.network.activation, [&](auto type) { evaluate<decltype(type)>(job); });
}

void trace_any(const TraceJob& job) {
  visit_activation(job.network.activation, [&](auto type) { trace<decltype(type)>(job); });
}

}  // namespace

const IsaKernels kKernels = {.widest_narrow = kWidestNarrow,
                             .fp32 = kTrainKernels<float>,
                             .fp64 = kTrainKernels<double>,
                             .evaluate = evaluate_any,
                             .trace = trace_any};

}  // namespace approxgap::cpu::APPROXGAP_ISA
