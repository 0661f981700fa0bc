#include "host/report/raster.hpp"

namespace approxgap {

Raster::Raster(const data::Samples& samples) : samples_(samples) {
  constexpr double kMostCells = 160;
  for (int axis = 0; axis < 2; ++axis) {
    const auto count = static_cast<double>(samples.axes[axis].coordinates.size());
    const double filled =
        samples.is_lattice()
            ? count
            : std::pow(static_cast<double>(samples.size()), 1.0 / samples.dimensions()) / 1.5;
    counts_[axis] = static_cast<int>(std::clamp(std::min(filled, count), 1.0, kMostCells));
  }
}

std::vector<std::ptrdiff_t> Raster::nodes(
    const std::function<double(std::size_t)>& score_of) const {
  const Box box = samples_.box();
  std::vector<std::pair<double, std::ptrdiff_t>> best(static_cast<std::size_t>(columns()) * rows(),
                                                      {-HUGE_VAL, -1});
  for (std::size_t node = 0; node < samples_.size(); ++node) {
    const auto cell_along = [&](int axis) {
      const double share = box.width(axis) > 0
                               ? (samples_.point(node)[axis] - box.lower[axis]) / box.width(axis)
                               : 0;
      return std::min(static_cast<int>(share * counts_[axis]), counts_[axis] - 1);
    };
    auto& cell = best[cell_along(1) * columns() + cell_along(0)];
    if (const double score = score_of(node); score > cell.first) cell = {score, node};
  }
  std::vector<std::ptrdiff_t> chosen(best.size());
  std::ranges::transform(best, chosen.begin(), [](const auto& cell) { return cell.second; });
  return chosen;
}

}  // namespace approxgap
