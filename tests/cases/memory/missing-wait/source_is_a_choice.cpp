// The source is one of two blocks, but the target is certain.
// oracle: run-fails
// Timing-dependent: the command may finish first.
#include <sycl/sycl.hpp>
int main(int argc, char **) {
  sycl::queue q;
  int *even = sycl::malloc_device<int>(1, q), *odd = sycl::malloc_device<int>(1, q), last = 0;
  q.single_task([=] { *even = *odd = 1; }).wait();
  q.memcpy(&last, argc % 2 ? odd : even, sizeof(int));
  const int seen = last;  // expect: missing-wait
  q.wait();
  sycl::free(even, q);
  sycl::free(odd, q);
  return seen == 1 ? 0 : 1;
}
