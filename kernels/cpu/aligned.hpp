#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <new>

namespace approxgap::cpu {

template <class T>
using Aligned = hwy::AlignedFreeUniquePtr<T[]>;

template <class T>
Aligned<T> aligned_zeros(std::size_t count) {
  auto memory = hwy::AllocateAligned<T>(count);
  if (!memory) throw std::bad_alloc();
  std::fill_n(memory.get(), count, T(0));
  return memory;
}

}  // namespace approxgap::cpu
