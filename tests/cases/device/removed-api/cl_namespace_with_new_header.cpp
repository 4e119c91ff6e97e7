// The old namespace is gone from the new header.
// oracle: compile-error
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  cl::sycl::range<1> all(64);  // expect: removed-api
  q.parallel_for(sycl::range<1>(64), [=](sycl::id<1> i) {
    out[i] = 1;
  }).wait();
  sycl::free(out, q);
  return 0;
}
