// The Stream of GpuBackend, on the host.
#pragma once

#include <cstring>
#include <numeric>

#include "kernels/cuda/gemm.hpp"
#include "kernels/cuda/kernel_policy.hpp"
#include "tests/emulation/emulated_backend.hpp"
#include "tests/emulation/fiber_block.hpp"

namespace approxgap::testing {

struct FaultyBlock {
  FiberBlock& block;
  bool skip_barriers;

  [[nodiscard]] int index() const { return block.index(); }
  [[nodiscard]] int count() const { return block.count(); }
  [[nodiscard]] int rank() const { return block.rank(); }
  [[nodiscard]] int threads() const { return block.threads(); }
  void warp_barrier() const { block.warp_barrier(); }
  void cluster_barrier() const { block.cluster_barrier(); }
  void start_copy(const void* from, void* to) const { block.start_copy(from, to); }
  void commit_copies() const { block.commit_copies(); }

  template <int kLeft>
  void await_copies() const {
    block.await_copies(kLeft);
  }

  // The first few stay, so that the kernel gets as far as arithmetic.
  void barrier() {
    if (++barriers < 3 || !skip_barriers) block.barrier();
  }

  template <class T>
  [[nodiscard]] T shuffle_xor(T value, int lane_mask) const {
    return block.shuffle_xor(value, lane_mask);
  }

  template <class T>
  void multiply_fragments(const T (&a)[4], const T (&b)[2], T (&c)[4]) const {
    block.multiply_fragments(a, b, c);
  }

  int barriers = 0;
};

class EmulatedStream {
 public:
  struct Device {
    Emulation emulation;
    gpu::GpuTraits kind;
    [[nodiscard]] const gpu::GpuTraits& traits() const { return kind; }
    static std::string name() { return "emulated GPU"; }
  };
  template <class T>
  using Buffer = std::unique_ptr<T[]>;
  using Graph = std::function<void()>;

  // The lower triangles of column-major matrices, as in LAPACK.
  class Solver {
   public:
    explicit Solver(const EmulatedStream& stream) : error_(stream.emulation_.product_error) {}

    void add_gram(const double* matrix, int rows, int columns, double* gram,
                  bool accumulate) const {
      for (int j = 0; j < columns; ++j) {
        for (int i = j; i < columns; ++i) {
          const double sum = std::inner_product(matrix + i * rows, matrix + (i + 1) * rows,
                                                matrix + j * rows, 0.0);
          gram[j * columns + i] =
              (1 + (i - j) * error_) * sum + (accumulate ? gram[j * columns + i] : 0);
        }
      }
    }

    static bool factor(double* matrix, int size, int stride) {
      for (int j = 0; j < size; ++j) {
        double* column = matrix + j * stride;
        for (int k = 0; k < j; ++k) {
          for (int i = j; i < size; ++i)
            column[i] -= matrix[k * stride + i] * matrix[k * stride + j];
        }
        if (!(column[j] > 0)) return false;
        const double root = std::sqrt(column[j]);
        for (int i = j; i < size; ++i) column[i] /= root;
      }
      return true;
    }

    static void solve(const double* factor, int size, int stride, double* vector) {
      for (int j = 0; j < size; ++j) {
        vector[j] /= factor[j * stride + j];
        for (int i = j + 1; i < size; ++i) vector[i] -= factor[j * stride + i] * vector[j];
      }
      for (int j = size - 1; j >= 0; --j) {
        for (int i = j + 1; i < size; ++i) vector[j] -= factor[j * stride + i] * vector[i];
        vector[j] /= factor[j * stride + j];
      }
    }

   private:
    double error_;
  };

  explicit EmulatedStream(const Device& device) : emulation_(device.emulation) {}

  // Fresh memory is all NaN, so that reading it shows.
  template <class T>
  Buffer<T> allocate(std::size_t count) {
    auto buffer = std::make_unique<T[]>(count);
    std::memset(static_cast<void*>(buffer.get()), 0xff, count * sizeof(T));
    return buffer;
  }

  template <class T>
  void upload(std::span<const T> from, T* to) {
    std::ranges::copy(from, to);
  }

  template <class T>
  void download(const T* from, std::span<T> to) {
    std::copy_n(from, to.size(), to.begin());
  }

  template <class Operation>
  void for_each(long long count, const Operation& operation) {
    enqueue([=, this] {
      for (long long k = 0; k < count; ++k) operation(emulation_.reversed ? count - 1 - k : k);
    });
  }

  template <class Body>
  void launch(int blocks, const Body& body, int threads = Body::kMaxThreads,
              int cluster_blocks = 1) {
    if (threads > Body::kMaxThreads) throw std::logic_error("too many threads");
    enqueue([=, this] {
      for (int k = 0; k < blocks; k += cluster_blocks) {
        const auto shared = allocate<typename Body::Shared>(cluster_blocks);
        const BlockPlace place{emulation_.reversed ? blocks - cluster_blocks - k : k, blocks,
                               threads};
        FiberBlock::run(place, cluster_blocks, emulation_.reversed, [&](FiberBlock& fiber) {
          FaultyBlock block{fiber, emulation_.skip_barriers};
          body(block, shared[fiber.index() - place.index]);
        });
      }
    });
  }

  static void compile(const gpu::KernelPlan& /*kernel*/) {}
  static void prepare_products() {}

  // Defined in fused_shapes.cpp.
  template <class T>
  void launch_fused(const gpu::KernelPlan& kernel, int blocks,
                    const gpu::FusedLaunch<T>& arguments);

  // Column-major, as in the BLAS.
  template <class T>
  void multiply(const gpu::Gemm<T>& gemm) {
    const auto at = [](const gpu::MatrixBatch<T>& matrix, int model, int row, int column) -> T& {
      if (matrix.transposed) std::swap(row, column);
      if (row >= matrix.leading_dimension) throw std::logic_error("bad leading dimension");
      return matrix.data[model * matrix.stride + column * matrix.leading_dimension + row];
    };
    enqueue([=, this] {
      for (int model = 0; model < gemm.batch_count; ++model) {
        for (int entry = 0; entry < gemm.m * gemm.n; ++entry) {
          T sum = 0;
          for (int k = 0; k < gemm.k; ++k) {
            sum += at(gemm.a, model, entry % gemm.m, k) * at(gemm.b, model, k, entry / gemm.m);
          }
          at(gemm.c, model, entry % gemm.m, entry / gemm.m) =
              static_cast<T>(1 + emulation_.product_error) * sum;
        }
      }
    });
  }

  // As on a GPU, recorded work does not run, and keeps the arguments that it had.
  template <class Enqueue>
  Graph record(const Enqueue& enqueue_all) {
    std::vector<Graph> work;
    recording_ = &work;
    enqueue_all();
    recording_ = nullptr;
    return [work] {
      for (const Graph& item : work) item();
    };
  }

  static void replay(const Graph& graph) { graph(); }

 private:
  void enqueue(const Graph& work) {
    if (recording_ == nullptr) return work();
    recording_->push_back(work);
  }

  Emulation emulation_;
  std::vector<Graph>* recording_ = nullptr;
};

}  // namespace approxgap::testing
