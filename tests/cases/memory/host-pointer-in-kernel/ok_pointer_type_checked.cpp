// The kernel runs only when the pointer is known to be USM.
// oracle: ok
#include <sycl/sycl.hpp>

void clear(sycl::queue &q, int *p) {
  if (sycl::get_pointer_type(p, q.get_context()) == sycl::usm::alloc::unknown) {
    for (int i = 0; i < 64; ++i) p[i] = 0;
    return;
  }
  q.parallel_for(sycl::range<1>(64), [=](sycl::id<1> i) { p[i] = 0; }).wait();
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  int local[64];
  clear(q, local);
  clear(q, out);
  sycl::free(out, q);
  return 0;
}
