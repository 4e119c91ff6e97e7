// Only the first of two users is waited for, on an in-order queue.
// oracle: runs-silently
// SYCL 2020, "Memory deallocation functions".
#include <sycl/sycl.hpp>

using namespace sycl;

int main() {
  queue q{property_list{property::queue::in_order{}}};
  auto d = malloc_device<int>(64, q);
  event first = q.fill(d, 0, 64);
  q.parallel_for(range<1>(64), [=](id<1> i) { d[i] += 1; });
  first.wait();
  free(d, q);  // expect: usm-free-in-flight
  q.wait();
  return 0;
}
