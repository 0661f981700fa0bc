#include "kernels/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>

namespace approxgap {

int available_cores() { return tbb::info::default_concurrency(); }

int threads_in_use() { return tbb::this_task_arena::max_concurrency(); }

void with_threads(int threads, const std::function<void()>& work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body,
                  int most_threads) {
  const auto workers = std::min<std::size_t>(count, std::min(most_threads, threads_in_use()));
  if (workers <= 1) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  // Isolation keeps a thread that waits for an inner loop from picking up an outer task, and
  // an unbound context keeps an outer failure from silently cutting an inner loop short.
  tbb::this_task_arena::isolate([&] {
    std::atomic<std::size_t> next = 0;
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::task_group group(context);
    const auto work = [&] {
      while (!context.is_group_execution_cancelled()) {
        const std::size_t index = next++;
        if (index >= count) break;
        body(index);
      }
    };
    for (std::size_t worker = 1; worker < workers; ++worker) group.run(work);
    group.run_and_wait(work);
  });
}

}  // namespace approxgap
