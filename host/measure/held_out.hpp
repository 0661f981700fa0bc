// The nodes of a file that a run does not train on, which stand in for the domain.
#pragma once

#include "host/data/samples.hpp"
#include "host/measure/network.hpp"
#include "host/measure/refinement.hpp"
#include "kernels/backend.hpp"

namespace approxgap {

// For each node, the share of the domain that is nearest to it. Scattered ones count alike.
std::vector<double> node_shares(const data::Samples& samples);

class HeldOut {
 public:
  // Past this many, an evenly spread part of them is taken.
  static constexpr double kMostNodes = 1 << 18;

  HeldOut(const data::Samples& samples, std::span<const double> shares,
          const std::vector<bool>& trained_on);

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] std::span<const double> coordinates(int axis) const {
    return std::span(columns_).subspan(axis * size(), size());
  }

  // The RMS residual times the root of the domain's size, with two standard errors as its
  // uncertainty.
  [[nodiscard]] Measurement measure(std::span<const double> predictions) const;

  // The networks share a shape.
  [[nodiscard]] std::vector<Measurement> measure(Backend& backend,
                                                 std::span<const Network> networks) const;

 private:
  std::vector<double> columns_;
  std::vector<double> values_;
  std::vector<double> weights_;  // which add up to the domain's size
};

}  // namespace approxgap
