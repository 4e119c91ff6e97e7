// Fresh memory is read only under `beta != 0`, after a helper wrote it, or not at all.
// oracle: ok
#include <sycl/sycl.hpp>

namespace blas {
template <class T>
struct Gemv {
  const T *a, *x;
  T* y;
  int cols;
  T beta;

  void operator()(sycl::id<1> row) const {
    T dot = 0;
    for (int c = 0; c < cols; ++c) dot += a[row[0] * cols + c] * x[c];
    y[row] = beta == T(0) ? dot : dot + beta * y[row];
  }
};

inline void set(float& cell, float value) { cell = value; }

inline void ones(sycl::queue& q, void* block, std::size_t n) {
  auto* cells = static_cast<float*>(block);
  q.parallel_for(n, [=](std::size_t i) {
    set(cells[i], 0.5f);
    cells[i] *= 2;
  });
}

inline float sum(sycl::queue& q, const float* x, std::size_t n) {
  float* result = sycl::malloc_shared<float>(1, q);
  const sycl::property_list fresh{sycl::property::reduction::initialize_to_identity{}};
  q.parallel_for(sycl::range<1>(n), sycl::reduction(result, sycl::plus<float>(), fresh),
                 [=](sycl::id<1> i, auto& total) { total += x[i]; }).wait();
  const float value = *result;
  sycl::free(result, q);
  return value;
}
}  // namespace blas

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  const int rows = 8, cols = 4;
  float* a = sycl::malloc_device<float>(rows * cols, q);
  float* x = sycl::malloc_device<float>(cols, q);
  float* y = sycl::malloc_device<float>(rows, q);
  blas::ones(q, a, rows * cols);
  blas::ones(q, x, cols);
  q.parallel_for(sycl::range<1>(rows), blas::Gemv<float>{a, x, y, cols, 0.f});
  q.parallel_for(sycl::range<1>(rows), blas::Gemv<float>{a, x, y, cols, 1.f});
  const float total = blas::sum(q, y, rows);
  for (float* block : {a, x, y}) sycl::free(block, q);
  return total == 64.f ? 0 : 1;
}
