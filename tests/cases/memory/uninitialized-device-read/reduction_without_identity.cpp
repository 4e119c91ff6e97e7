// A reduction adds to a value that nothing has written.
// oracle: runs-silently
// SYCL 2020, "Accessors".
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  auto sum = sycl::malloc_shared<int>(1, q);
  q.parallel_for(sycl::range<1>(64), sycl::reduction(sum, sycl::plus<>()), [=](sycl::id<1>, auto &s) { s += 1; }).wait();  // expect: uninitialized-device-read
  sycl::free(sum, q);
  return 0;
}
