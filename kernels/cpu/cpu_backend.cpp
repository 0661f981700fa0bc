#include "kernels/cpu/cpu_backend.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "kernels/cpu/aligned.hpp"
#include "kernels/cpu/isa_kernels.hpp"
#include "kernels/cpu/pass_trainers.hpp"
#include "kernels/lm_trainer.hpp"

namespace approxgap {
namespace {

using cpu::aligned_zeros;

struct InstructionSet {
  std::string name;
  const cpu::IsaKernels* kernels;
  const cpu::PassKernels* pass_kernels;
};

std::vector<InstructionSet> detect_instruction_sets() {
  std::vector<InstructionSet> sets;
#if HWY_ARCH_X86_64
  const auto targets = hwy::SupportedTargets();
  if ((targets & HWY_AVX3) != 0)
    sets.push_back({"avx512", &cpu::avx512::kKernels, &cpu::avx512::kPassKernels});
  if ((targets & HWY_AVX2) != 0)
    sets.push_back({"avx2", &cpu::avx2::kKernels, &cpu::avx2::kPassKernels});
#endif
  sets.push_back({HWY_ARCH_ARM_A64 ? "neon" : "baseline", &cpu::baseline::kKernels,
                  &cpu::baseline::kPassKernels});
  return sets;
}

int narrow_width(const cpu::IsaKernels& kernels, const Shape& shape, Precision precision) {
  if (operand_bits(precision) != 0) return 0;
  const int width = shape.widest_layer();
  const bool uniform = shape.hidden_units() == width * std::ssize(shape.hidden);
  return uniform && width <= kernels.widest_narrow &&
                 shape.parameter_count() <= cpu::kMostNarrowParameters
             ? width
             : 0;
}

bool takes_single_samples(const Shape& shape, Precision precision,
                          const TrainingSettings& settings) {
  constexpr int kMostParameters = 70000;  // a vector of models then takes 40 MB
  return settings.batch == 1 && operand_bits(precision) == 0 &&
         shape.parameter_count() <= kMostParameters;
}

template <class T>
const cpu::TrainKernels<T>& train_kernels(const cpu::IsaKernels& kernels) {
  if constexpr (kIsSingle<T>) {
    return kernels.fp32;
  } else {
    return kernels.fp64;
  }
}

class Network {
 public:
  explicit Network(const Shape& shape)
      : layers_(shape.layers()),
        activation_(shape.activation),
        widest_(std::max(shape.inputs, shape.widest_layer())) {}

  [[nodiscard]] cpu::NetworkView view() const {
    return {activation_, layers_.data(), static_cast<int>(layers_.size()), widest_};
  }

  [[nodiscard]] auto evaluation_scratch() const {
    return aligned_zeros<double>(2 * cpu::kRowStride<double> * widest_);
  }

  template <class T>
  [[nodiscard]] auto training_rows() const {
    std::ptrdiff_t count = 1;
    for (const Layer& layer : layers_) count += layer.inputs + 1;
    auto rows = aligned_zeros<T>(count * cpu::kRowStride<T>);
    T* row = rows.get();
    for (const Layer& layer : layers_) {
      row = std::fill_n(row + layer.inputs * cpu::kRowStride<T>, cpu::kRowStride<T>, T(1));
    }
    return rows;
  }

 private:
  std::vector<Layer> layers_;
  Activation activation_;
  int widest_;
};

template <class T>
class CpuTrainer final : public Trainer {
 public:
  CpuTrainer(const cpu::IsaKernels& kernels, const Shape& shape, Precision precision,
             std::span<Model> models)
      : kernels_(train_kernels<T>(kernels)),
        network_(shape),
        models_(models),
        padded_(round_up<std::ptrdiff_t>(shape.parameter_count(), kWidestLanes)),
        operand_bits_(operand_bits(precision)),
        rounded_(aligned_zeros<T>(operand_bits_ != 0 ? padded_ : 1)),
        narrow_width_(narrow_width(kernels, shape, precision)),
        lane_sums_(aligned_zeros<T>(narrow_width_ > 0 ? padded_ * kWidestLanes : 1)),
        rows_(network_.training_rows<T>()),
        arrays_(aligned_zeros<T>(models.size() * kArrays * padded_)) {
    if (takes_single_samples(shape, precision, models.front().settings))
      model_lanes_ = aligned_zeros<T>(cpu::kLaneArrays * padded_ * kernels_.lanes);
    for (std::size_t index = 0; index < models.size(); ++index) {
      const ModelState& state = models[index].state;
      const cpu::TrainJob<T> job = make_job(index);
      std::ranges::copy(state.parameters, job.parameters);
      std::ranges::copy(state.first_moments, job.first_moments);
      std::ranges::copy(state.second_moments, job.second_moments);
    }
  }

  void advance(long long steps, const std::atomic<int>& stop) override {
    std::vector<cpu::TrainJob<T>> jobs;
    for (std::size_t index = 0; index < models_.size(); ++index) {
      cpu::TrainJob<T>& job = jobs.emplace_back(make_job(index));
      job.steps = steps;
      job.stop = &stop;
    }
    if (model_lanes_) {
      kernels_.train_on_single_samples(jobs.data(), static_cast<int>(jobs.size()),
                                       model_lanes_.get());
    } else {
      std::ranges::for_each(jobs, kernels_.train);
    }
  }

  void fetch() override {
    for (std::size_t index = 0; index < models_.size(); ++index) {
      ModelState& state = models_[index].state;
      const cpu::TrainJob<T> job = make_job(index);
      const std::size_t count = state.parameters.size();
      state.parameters.assign(job.parameters, job.parameters + count);
      state.first_moments.assign(job.first_moments, job.first_moments + count);
      state.second_moments.assign(job.second_moments, job.second_moments + count);
    }
  }

 private:
  static constexpr int kArrays = 4;
  static constexpr std::ptrdiff_t kWidestLanes = cpu::kWidestVectorBytes / sizeof(T);

  cpu::TrainJob<T> make_job(std::size_t index) {
    Model& model = models_[index];
    T* arrays = arrays_.get() + index * kArrays * padded_;
    return {.network = network_.view(),
            .settings = &model.settings,
            .progress = &model.state.progress,
            .steps = 0,
            .stop = nullptr,
            .nodes = model.data->template columns<T>().data(),
            .node_stride = model.data->stride(),
            .node_count = model.data->size(),
            .padded_parameters = static_cast<int>(padded_),
            .parameters = arrays,
            .first_moments = arrays + padded_,
            .second_moments = arrays + 2 * padded_,
            .gradient = arrays + 3 * padded_,
            .operand_bits = operand_bits_,
            .operands = operand_bits_ != 0 ? rounded_.get() : arrays,
            .rows = rows_.get(),
            .narrow_width = narrow_width_,
            .lane_sums = lane_sums_.get()};
  }

  const cpu::TrainKernels<T>& kernels_;
  Network network_;
  std::span<Model> models_;
  std::ptrdiff_t padded_;
  int operand_bits_;
  cpu::Aligned<T> rounded_;
  int narrow_width_;
  cpu::Aligned<T> lane_sums_;
  cpu::Aligned<T> rows_;
  cpu::Aligned<T> arrays_;
  cpu::Aligned<T> model_lanes_;  // only for batches of one sample
};

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(InstructionSet set) : set_(std::move(set)) {}

  [[nodiscard]] std::string device() const override { return "cpu " + set_.name; }

  [[nodiscard]] int concurrent_groups() const override { return std::numeric_limits<int>::max(); }

  [[nodiscard]] KernelChoice choose_kernel(const Shape& shape, Precision precision,
                                           const TrainingSettings& settings) const override {
    if (settings.optimizer == Optimizer::kLm) {
      return {.name = "lm", .alone = shape.parameter_count() > kMostSharingLmParameters};
    }
    if (precision == Precision::kEmulated) return {.name = "rounded"};
    if (takes_single_samples(shape, precision, settings)) {
      const cpu::IsaKernels& kernels = *set_.kernels;
      return {.name = "lanes",
              .batch_layout = static_cast<int>(settings.optimizer),
              .largest_group =
                  (precision == Precision::kFp64 ? kernels.fp64.lanes : kernels.fp32.lanes)};
    }
    return {.name = narrow_width(*set_.kernels, shape, precision) > 0 ? "narrow" : "tiled"};
  }

  std::unique_ptr<Trainer> load(const Shape& shape, Precision precision,
                                std::span<Model> models) override {
    if (models.front().settings.optimizer == Optimizer::kLm)
      return cpu::make_cpu_lm_trainer(*set_.pass_kernels, shape, models);
    if (precision == Precision::kEmulated)
      return cpu::make_rounded_trainer(*set_.pass_kernels, shape, models);
    return visit_precision(precision, [&](auto type) -> std::unique_ptr<Trainer> {
      return std::make_unique<CpuTrainer<decltype(type)>>(*set_.kernels, shape, precision, models);
    });
  }

  void evaluate(const Shape& shape, std::span<const PointQuery> queries) override {
    const Network network(shape);
    const auto scratch = network.evaluation_scratch();
    for (const PointQuery& query : queries) {
      set_.kernels->evaluate({.network = network.view(),
                              .parameters = query.parameters.data(),
                              .coordinates = query.coordinates,
                              .stride = query.stride,
                              .count = std::ssize(query.values),
                              .values = query.values.data(),
                              .scratch = scratch.get()});
    }
  }

  std::vector<double> mean_squared_errors(const Shape& shape,
                                          std::span<const LossQuery> queries) override {
    std::vector<double> losses;
    for (const auto& [parameters, nodes] : queries) {
      std::vector<double> outputs(nodes->size());
      evaluate(shape, std::array{PointQuery{parameters, nodes->columns<double>().data(),
                                            nodes->stride(), outputs}});
      double sum = 0;
      for (std::size_t k = 0; k < outputs.size(); ++k) {
        const double residual = outputs[k] - nodes->values()[k];
        sum += residual * residual;
      }
      losses.push_back(sum / nodes->size());
    }
    return losses;
  }

  void trace(const Shape& shape, std::span<const SegmentQuery> queries) override {
    const Network network(shape);
    const auto scratch = network.evaluation_scratch();
    for (const SegmentQuery& query : queries) {
      set_.kernels->trace({.network = network.view(),
                           .parameters = query.parameters.data(),
                           .segments = query.segments.data(),
                           .count = std::ssize(query.segments),
                           .traces = query.traces.data(),
                           .scratch = scratch.get()});
    }
  }

 private:
  InstructionSet set_;
};

}  // namespace

std::vector<std::string> supported_instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : detect_instruction_sets()) names.push_back(set.name);
  return names;
}

std::unique_ptr<Backend> make_cpu_backend() {
  return std::make_unique<CpuBackend>(detect_instruction_sets().front());
}

std::unique_ptr<Backend> make_cpu_backend(const std::string& instruction_set) {
  for (const InstructionSet& set : detect_instruction_sets()) {
    if (set.name == instruction_set) return std::make_unique<CpuBackend>(set);
  }
  throw std::invalid_argument("this processor does not run " + instruction_set);
}

}  // namespace approxgap
