// kernels/parallel.hpp on plain threads, for ThreadSanitizer: it cannot see how a packaged TBB
// hands work over, and would take every loop for a race.
#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "kernels/parallel.hpp"

namespace approxgap {
namespace {

std::atomic<int> thread_count = 3;

}  // namespace

int available_cores() { return 3; }

int threads_in_use() { return thread_count; }

void with_threads(int threads, const std::function<void()>& work) {
  const int before = thread_count.exchange(threads);
  work();
  thread_count = before;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body,
                  int most_threads) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) body(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(count, std::min(most_threads, threads_in_use())))
    others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

}  // namespace approxgap
