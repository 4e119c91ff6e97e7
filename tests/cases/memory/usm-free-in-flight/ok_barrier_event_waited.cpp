// Waiting for a barrier covers the commands before it.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  auto d = sycl::malloc_device<int>(64, q);
  q.parallel_for(64, [=](auto i) { d[i] = 1; });
  auto all = q.ext_oneapi_submit_barrier();
  all.wait();
  sycl::free(d, q);
  return 0;
}
