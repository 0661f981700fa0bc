// What the benchmark programs share.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace approxgap::benchmarks {

// Its name differs between releases of Google Benchmark.
using Registered =
    decltype(benchmark::RegisterBenchmark("", static_cast<void (*)(benchmark::State&)>(nullptr)));

struct NamedBackend {
  std::string name;  // "cpu" or "cuda"
  std::shared_ptr<Backend> backend;
};

// The CPU, and the first GPU if there is one.
std::vector<NamedBackend> available_backends();

// The body of main(). `add_benchmarks` gets the arguments that Google Benchmark did not take.
// `defaults` go before the user's.
int run_benchmarks(int argc, char** argv,
                   const std::function<void(const std::vector<std::string>&)>& add_benchmarks,
                   std::vector<std::string> defaults = {});

// One iteration, whose time `body` sets. If it throws, that is the result, and the others go on.
Registered add_single_shot(const std::string& name,
                           const std::function<void(benchmark::State&)>& body);

// Removes an option such as "--for-peers=FILE" from the arguments, and gives its value, if any.
std::string take_option(std::vector<std::string>& arguments, const std::string& option);

// For programs that take none. Throws BadInput.
void refuse_arguments(const std::vector<std::string>& arguments);

}  // namespace approxgap::benchmarks
