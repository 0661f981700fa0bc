// The parts of the paper's page, in the paper's order. Each is a source file of its own.
#pragma once

#include "host/measure/refinement.hpp"
#include "host/paper/experiment.hpp"

namespace approxgap::paper {

struct Chapter {
  std::string title;
  std::string method;  // with our choices where the paper is silent
  std::vector<const Experiment*> experiments = {};
  std::vector<Claim> claims = {};
  std::vector<Figure> figures = {};
  std::map<std::string, Network> networks = {};  // to export
};

inline Reading reading_of(const Measurement& measurement) {
  return {measurement.l2_error, measurement.uncertainty};
}

constexpr Axis kErrorAxis{"L2 error", true};
constexpr Axis kDxAxis{"dx", true};
inline constexpr std::array kTrainings{Training::kPapers, Training::kBest};

Chapter constructions_chapter(const Experiments& experiments);
Chapter compactness_chapter(const Experiments& experiments);
Chapter neuron_chapter(const Experiments& experiments);
Chapter stall_chapter(const Experiments& experiments);
Chapter step_chapter(const Experiments& experiments);
Chapter perceptron_chapter(const Experiments& experiments);
Chapter burgers_chapter(const Experiments& experiments);
Chapter cantor_chapter(const Experiments& experiments);
Chapter ackley_chapter(const Experiments& experiments);
Chapter classical_chapter(const Experiments& experiments);

inline constexpr std::array kChapters{
    constructions_chapter, compactness_chapter, neuron_chapter, stall_chapter,  step_chapter,
    perceptron_chapter,    burgers_chapter,     cantor_chapter, ackley_chapter, classical_chapter};

}  // namespace approxgap::paper
