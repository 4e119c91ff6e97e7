// A oneMKL routine is a command like any other.
// oracle: run-fails
// Timing-dependent: the command may finish first.
#include <sycl/sycl.hpp>
#include <oneapi/mkl.hpp>
int main() {
  sycl::queue q;
  float *x = sycl::malloc_shared<float>(64, q), *norm = sycl::malloc_shared<float>(1, q);
  sycl::event filled = q.fill(x, 1.0f, 64);
  *norm = 0;
  oneapi::mkl::blas::nrm2(q, 64, x, 1, norm, {filled});
  const float seen = *norm;  // expect: missing-wait
  q.wait();
  sycl::free(x, q);
  sycl::free(norm, q);
  return seen == 8 ? 0 : 1;
}
