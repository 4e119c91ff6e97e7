// The waits are a timer's destructor, on a copy of the queue, and a profiling query.
// oracle: ok
#include "timing.hpp"

int main() {
  sycl::queue q = make_profiling_queue();
  const std::size_t n = 1 << 16;
  float* a = sycl::malloc_shared<float>(n, q);
  double seconds = 0;
  {
    ScopedRegion region(q, seconds);
    q.parallel_for(n, [=](std::size_t i) { a[i] = 2.f; });
  }
  const float before = a[n - 1];
  seconds += kernel_seconds(q.parallel_for(n, [=](std::size_t i) { a[i] *= before; }));
  const float after = a[n - 1];
  sycl::free(a, q);
  return after == 4.f && seconds > 0 ? 0 : 1;
}
