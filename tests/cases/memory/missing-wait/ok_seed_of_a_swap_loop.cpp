// Host and kernel both update with atomics, and a plain read only seeds the loop.
// oracle: ok
#include <sycl/sycl.hpp>
int main() {
  sycl::queue q;
  int *peak = sycl::malloc_shared<int>(1, q), seen;
  *peak = 0;
  q.parallel_for(sycl::range<1>(16), [=](sycl::id<1> i) {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>(*peak).fetch_max(int(i[0]));
  });
  do seen = *peak;
  while (!__sync_bool_compare_and_swap(peak, seen, seen > 3 ? seen : 3));
  q.wait();
  sycl::free(peak, q);
}
