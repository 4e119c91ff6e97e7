// A warm-up computes on garbage that nothing reads.
// oracle: runs-silently
#include <sycl/sycl.hpp>
int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  int *sums = sycl::malloc_device<int>(32, q), first = 0;
  q.parallel_for(sycl::range<1>(32), [=](sycl::id<1> i) { sums[i] += 2; });  // allow: uninitialized-device-read
  q.memset(sums, 0, 32 * sizeof(int));
  q.memcpy(&first, sums, sizeof(int)).wait();
  sycl::free(sums, q);
  return first;
}
