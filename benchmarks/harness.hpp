// What the benchmark programs share.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace approxgap::benchmarks {

struct NamedBackend {
  std::string name;  // "cpu" or "cuda"
  std::shared_ptr<Backend> backend;
};

// The CPU, and the first GPU if there is one.
std::vector<NamedBackend> available_backends();

// The body of main(). `add_benchmarks` gets the arguments that Google Benchmark did not take.
int run_benchmarks(int argc, char** argv,
                   const std::function<void(const std::vector<std::string>&)>& add_benchmarks);

// For programs that take none. Throws BadInput.
void refuse_arguments(const std::vector<std::string>& arguments);

}  // namespace approxgap::benchmarks
