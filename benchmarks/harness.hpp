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

// Removes "--for-peers=FILE" from the arguments, and gives the file, if any.
std::string take_peers_file(std::vector<std::string>& arguments);

// For programs that take none. Throws BadInput.
void refuse_arguments(const std::vector<std::string>& arguments);

}  // namespace approxgap::benchmarks
