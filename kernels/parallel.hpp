#pragma once

#include <cstddef>
#include <functional>
#include <limits>

namespace approxgap {

// The cores that this process may use.
int available_cores();

// Those that parallel loops have here.
int threads_in_use();

// Runs `work`, with its parallel loops on this many threads.
void with_threads(int threads, const std::function<void()>& work);

// Calls body(0) to body(count - 1), starting them in that order. After an exception no more
// start, and it is rethrown. Loops may nest.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body,
                  int most_threads = std::numeric_limits<int>::max());

}  // namespace approxgap
