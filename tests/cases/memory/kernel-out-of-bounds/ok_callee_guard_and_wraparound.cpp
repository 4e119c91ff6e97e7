// A callee guards the index, and a remainder wraps it.
// oracle: ok
#include <sycl/sycl.hpp>

template <class T> void store(T *p, size_t i, size_t n) { if (i < n) p[i] = 1; }

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  int *small = sycl::malloc_device<int>(50, q);
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) { store(small, it.get_global_id(0), 50); }).wait();
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) {
    const size_t i = it.get_global_id(0);
    out[i] = small[(i + 1) % 50] + small[sycl::min(i, size_t{49})];
  }).wait();
  sycl::free(small, q);
  sycl::free(out, q);
  return 0;
}
