// Two unordered kernels touch the counter only atomically.
// oracle: ok
#include <sycl/sycl.hpp>

using Counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  out[0] = 0;
  q.parallel_for(64, [=](auto i) { Counter(out[0]) += 1; });
  q.parallel_for(64, [=](auto i) { Counter c{*out}; c.fetch_add(2); });
  q.wait();
  sycl::free(out, q);
  return 0;
}
