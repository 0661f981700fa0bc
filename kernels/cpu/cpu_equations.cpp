// The normal equations of one model on the CPU. The nodes go through in blocks of a few tiles, so
// memory does not grow with their number.
#include <numeric>

#include "kernels/cpu/aligned.hpp"
#include "kernels/cpu/pass_trainers.hpp"
#include "kernels/lm_trainer.hpp"
#include "kernels/parallel.hpp"

namespace approxgap::cpu {
namespace {

constexpr int kMostTilesPerBlock = 8;
constexpr double kMultiplyAddsWorthAThread = 3e5;

class CpuEquations final : public NormalEquations {
 public:
  CpuEquations(const PassKernels& kernels, const Shape& shape, const Model& model)
      : kernels_(kernels),
        layout_(shape),
        model_(model),
        count_(layout_.parameter_count),
        width_(kernels.panel_width),
        panels_(ceil_div(count_ + 1, width_)),
        gram_(aligned_zeros<double>(panel_start(panels_, width_))),
        factor_(aligned_zeros<double>(panel_start(panels_, width_))),
        inverse_pivots_(padded()),
        slots_(std::min(kMostTilesPerBlock, ceil_div(model.data->size(), kPassTileSamples))) {
    for (Slot& slot : slots_) {
      slot.planes = aligned_zeros<double>(std::size_t{kPlaneCount} * kPassStride * layout_.rows);
      slot.jacobian = aligned_zeros<double>(padded() * kPassTileSamples);
      slot.sums.resize(count_);
    }
  }

  double squares(const double* parameters) override {
    double total = 0;
    sum_over_nodes(job(PassGoal::kResidual, parameters), {&layout_.factors.back(), 1}, &total);
    return total;
  }

  void curvature(const double* parameters, const double* direction, double* to) override {
    sum_over_nodes(job(PassGoal::kCurvature, parameters, direction),
                   std::span(layout_.factors).first(count_), to);
  }

  // The residuals are one more column of the Jacobian, which makes J'r one of the product.
  double linearise(const double* parameters, double* gradient) override {
    std::fill_n(gram_.get(), panel_start(panels_, width_), 0.0);
    for_each_tile(
        job(PassGoal::kJacobian, parameters),
        [&](Slot& slot) {
          kernels_.fill_jacobian(slot.tile(), layout_.factors.data(), count_ + 1,
                                 slot.jacobian.get());
        },
        [&](const Slot& slot) {
          share_out(panels_, 0.5 * count_ * count_ * slot.samples, [&](int k) {
            kernels_.add_to_gram(slot.jacobian.get(), slot.samples, count_ + 1, panels_ - 1 - k,
                                 gram_.get());
          });
        });
    for_each(count_, [&](int p) { gradient[p] = gram_at(p, count_); });
    return sum(count_, [&](int p) { return gram_at(p, p); });
  }

  bool factor(double shift) override {
    const Factoring work = factoring(shift);
    for (int panel = 0; panel * width_ < count_; ++panel) {
      if (abandoned() || !kernels_.factor_block(work, panel, panel)) return false;
      const int later = panels_ - 1 - panel;
      share_out(later, 1.0 * later * panel * width_ * width_ * width_,
                [&](int k) { kernels_.factor_block(work, panel, panel + 1 + k); });
    }
    return true;
  }

  void solve(double* vector) override {
    std::vector<double> values(padded());
    std::copy_n(vector, count_, values.begin());
    kernels_.solve(factoring(0), values.data());
    std::copy_n(values.begin(), count_, vector);
  }

 private:
  struct Slot {
    Aligned<double> planes;
    Aligned<double> jacobian;
    std::vector<double> sums;
    int samples = 0;

    [[nodiscard]] PassTile tile() const { return {planes.get(), samples}; }
  };

  [[nodiscard]] std::size_t padded() const { return static_cast<std::size_t>(panels_) * width_; }

  [[nodiscard]] double gram_at(int row, int column) const {
    return gram_[panel_start(column / width_, width_) + row * width_ + column % width_];
  }

  Factoring factoring(double shift) {
    return {gram_.get(), shift, factor_.get(), inverse_pivots_.data(), count_};
  }

  PassJob job(PassGoal goal, const double* parameters, const double* direction = nullptr) const {
    return {layout_.network(layout_.layers.data()), model_.settings.format, goal, parameters,
            direction};
  }

  template <class Body>
  static void share_out(int count, double multiply_adds, const Body& body) {
    parallel_for(
        count, [&](std::size_t k) { body(static_cast<int>(k)); },
        static_cast<int>(std::min<double>(count, multiply_adds / kMultiplyAddsWorthAThread)));
  }

  // Calls `prepare` on a block's tiles side by side, and then `gather` on each in turn.
  template <class Prepare, class Gather>
  void for_each_tile(const PassJob& pass, const Prepare& prepare, const Gather& gather) {
    const Dataset& data = *model_.data;
    const int slots = static_cast<int>(slots_.size());
    for (int first = 0; first < data.size() && !abandoned(); first += slots * kPassTileSamples) {
      const int tiles = std::min(slots, ceil_div(data.size() - first, kPassTileSamples));
      share_out(tiles, 4.0 * count_ * tiles * kPassTileSamples, [&](int k) {
        const int node = first + k * kPassTileSamples;
        slots_[k].samples = std::min(kPassTileSamples, data.size() - node);
        kernels_.run_tile(pass, {data.columns<double>().data() + node, data.stride()},
                          slots_[k].tile());
        prepare(slots_[k]);
      });
      for (int k = 0; k < tiles && !abandoned(); ++k) gather(slots_[k]);
    }
  }

  void sum_over_nodes(const PassJob& pass, std::span<const Factors> factors, double* totals) {
    const int count = static_cast<int>(factors.size());
    std::fill_n(totals, count, 0.0);
    for_each_tile(
        pass,
        [&](Slot& slot) {
          kernels_.sum_products(slot.tile(), factors.data(), count, slot.sums.data());
        },
        [&](const Slot& slot) { for_each(count, [&](int k) { totals[k] += slot.sums[k]; }); });
  }

  const PassKernels& kernels_;
  PassLayout layout_;
  const Model& model_;
  int count_;
  int width_;
  int panels_;
  Aligned<double> gram_;
  Aligned<double> factor_;
  std::vector<double> inverse_pivots_;
  std::vector<Slot> slots_;
};

}  // namespace

std::unique_ptr<Trainer> make_cpu_lm_trainer(const PassKernels& kernels, const Shape& shape,
                                             std::span<Model> models) {
  std::vector<std::unique_ptr<NormalEquations>> equations;
  for (const Model& model : models)
    equations.push_back(std::make_unique<CpuEquations>(kernels, shape, model));
  return make_lm_trainer(models, std::move(equations));
}

}  // namespace approxgap::cpu
