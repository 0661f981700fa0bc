// The normal equations of one large model, on cuBLAS and cuSOLVER. The Jacobian is formed a block
// of nodes at a time. Matrices lie column after column, and use their lower triangles.
#pragma once

#include "kernels/cuda/device/lm_blocks.hpp"
#include "kernels/cuda/pass_trainer.hpp"
#include "kernels/lm_trainer.hpp"

namespace approxgap::gpu {

template <class Stream>
class StreamEquations final : public NormalEquations {
 public:
  StreamEquations(typename Stream::Device& device, const Shape& shape, Model& model)
      : stream_(device),
        solver_(stream_),
        settings_(model.settings),
        group_(stream_, {shape.parameter_count()}, {&model, 1}),
        layout_(stream_, PassLayout(shape)),
        count_(shape.parameter_count()),
        size_(count_ + 1),
        plane_rows_(kPlaneCount * layout_.tables().network.rows),
        block_samples_(std::min({round_up(kBlockValues / (size_ + plane_rows_), kWarpSize),
                                 round_up(settings_.batch, kWarpSize), kMostBlockSamples})),
        planes_(allocate(plane_rows_, block_samples_)),
        jacobian_(allocate(size_, block_samples_)),
        gram_(allocate(size_, size_)),
        factor_(allocate(size_, size_)),
        direction_(allocate(count_, 1)),
        result_(allocate(count_, 1)) {}

  double squares(const double* parameters) override {
    double total = 0;
    sum_over_nodes(PassGoal::kResidual, parameters, count_ + 1, {&total, 1});
    return total;
  }

  void curvature(const double* parameters, const double* direction, double* to) override {
    stream_.upload(std::span(direction, count_), direction_.get());
    sum_over_nodes(PassGoal::kCurvature, parameters, 0, std::span(to, count_));
  }

  double linearise(const double* parameters, double* gradient) override {
    for_each_block(PassGoal::kJacobian, parameters, [&](const SampleBlock& block) {
      stream_.for_each(1LL * size_ * block.samples,
                       FillJacobian{block, layout_.tables().factors, jacobian_.get()});
      solver_.add_gram(jacobian_.get(), block.samples, size_, gram_.get(), block.first_sample > 0);
    });
    std::vector<double> diagonal(count_);
    download_strided(gram_.get(), size_ + 1, diagonal.data());
    download_strided(gram_.get() + count_, size_, gradient);
    return sum(count_, [&](int p) { return diagonal[p]; });
  }

  bool factor(double shift) override {
    stream_.for_each(1LL * size_ * size_, ShiftDiagonal{gram_.get(), factor_.get(), size_, shift});
    return solver_.factor(factor_.get(), count_, size_);
  }

  void solve(double* vector) override {
    stream_.upload(std::span<const double>(vector, count_), result_.get());
    solver_.solve(factor_.get(), count_, size_, result_.get());
    stream_.download(result_.get(), std::span(vector, count_));
  }

 private:
  static constexpr int kBlockValues = 1 << 24;
  static constexpr int kMostBlockSamples = 16384;
  static constexpr int kBlocksBetweenWaits = 16;  // which let a signal in

  Buffer<Stream, double> allocate(std::size_t rows, std::size_t columns) {
    return stream_.template allocate<double>(rows * columns);
  }

  template <class Gather>
  void for_each_block(PassGoal goal, const double* parameters, const Gather& gather) {
    const Population<double> population = group_.population();
    const PassJob job{layout_.tables().network, settings_.format, goal, population.parameters,
                      direction_.get()};
    for (int first = 0, blocks = 0; first < settings_.batch; first += block_samples_, ++blocks) {
      if (blocks % kBlocksBetweenWaits == 0)
        stream_.upload(std::span(parameters, count_), population.parameters);
      if (blocks > 0 && abandoned()) return;
      const SampleBlock block =
          block_of_batch({planes_.get(), block_samples_}, first, block_samples_, settings_.batch);
      stream_.for_each(block.samples, RunSamples{block, job, population.models});
      gather(block);
    }
  }

  void sum_over_nodes(PassGoal goal, const double* parameters, int first_factors,
                      std::span<double> totals) {
    for_each_block(goal, parameters, [&](const SampleBlock& block) {
      stream_.launch(static_cast<int>(totals.size()),
                     AddProducts{block, layout_.tables().factors + first_factors, result_.get()});
    });
    stream_.download(result_.get(), totals);
  }

  void download_strided(const double* from, long long stride, double* to) {
    stream_.for_each(count_, CopyStrided{from, stride, result_.get()});
    stream_.download(result_.get(), std::span(to, count_));
  }

  Stream stream_;
  typename Stream::Solver solver_;
  TrainingSettings settings_;
  DeviceGroup<Stream, double> group_;
  DevicePassLayout<Stream> layout_;
  int count_;
  int size_;  // of the matrices, with the residuals' column
  int plane_rows_;
  int block_samples_;
  Buffer<Stream, double> planes_;
  Buffer<Stream, double> jacobian_;
  Buffer<Stream, double> gram_;
  Buffer<Stream, double> factor_;
  Buffer<Stream, double> direction_;
  Buffer<Stream, double> result_;
};

}  // namespace approxgap::gpu
