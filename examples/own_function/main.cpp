// How well can small networks fit a Bessel function that is cut off at x = 6?
#include <approxgap/approxgap.hpp>
#include <cmath>
#include <iostream>

int main(int argc, char** argv) try {
  const approxgap::Function bessel{"cut Bessel", {{0, 6, 10}}, [](const approxgap::Point& point) {
                                     return point[0] < 6 ? j0(point[0]) : 0;
                                   }};
  approxgap::Options options;
  options.out = argc > 1 ? argv[1] : "results";
  const approxgap::Results results = approxgap::run(bessel, R"(
    [[sweep]]
    dx = [0.4, 0.1, 0.025]
    width = [4, 8]
    seeds = 16
  )",
                                                    options);

  for (const approxgap::LowestError& lowest : results.minimum_attainable_error)
    std::cout << "dx " << lowest.dx << ": " << lowest.error << " with " << lowest.configuration
              << '\n';
  std::cout << "The best network at x = 2: " << results.best_network({2}) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
