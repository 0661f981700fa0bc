#pragma once

namespace approxgap::gpu {

// A batch of column-major matrices, as cuBLAS describes them.
template <class T>
struct MatrixBatch {
  T* data = nullptr;
  long long leading_dimension = 0;
  long long stride = 0;
  bool transposed = false;
};

// c = op(a) op(b), where c is m x n and the sums have k terms.
template <class T>
struct Gemm {
  int m = 0;
  int n = 0;
  int k = 0;
  MatrixBatch<T> a;
  MatrixBatch<T> b;
  MatrixBatch<T> c;
  int batch_count = 0;
  int operand_bits = 0;  // if not 0, no operand has more significant bits than this
};

}  // namespace approxgap::gpu
