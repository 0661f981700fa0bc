#include "host/theory/level_components.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include "host/numerics/lattice.hpp"

namespace approxgap::theory {

std::vector<int> count_components(const Target& target, std::span<const double> levels, int cells) {
  const Box box = target.domain().box;
  const std::vector<double> xs = lattice_nodes(box.lower[0], box.upper[0], box.width(0) / cells);
  const std::vector<double> ys = lattice_nodes(box.lower[1], box.upper[1], box.width(1) / cells);
  const std::vector<double> values = values_on(target, {{xs, ys}});

  std::vector<int> counts;
  for (const double level : levels) {
    boost::disjoint_sets_with_storage<> parts(values.size());
    int& count = counts.emplace_back();
    const auto join = [&](std::size_t node, std::size_t earlier) {
      if (values[earlier] > level || parts.find_set(node) == parts.find_set(earlier)) return;
      parts.union_set(node, earlier);
      --count;
    };
    for (std::size_t node = 0; node < values.size(); ++node) {
      if (values[node] > level) continue;
      ++count;
      if (node % xs.size() > 0) join(node, node - 1);
      if (node >= xs.size()) join(node, node - xs.size());
    }
  }
  return counts;
}

}  // namespace approxgap::theory
