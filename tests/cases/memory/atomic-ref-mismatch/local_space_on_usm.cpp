// An alias made for local memory is used on USM.
// SYCL 2020, "Atomic references".
// The link fails in llvm-spirv, on a cast between address spaces, unless optimisation is off.
// oracle: link-error
#include <sycl/sycl.hpp>

template <class T>
using local_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                      sycl::access::address_space::local_space>;

int main() {
  sycl::queue q;
  int* total = sycl::malloc_shared<int>(1, q);
  *total = 0;
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1>) {
    local_atomic<int>(*total).fetch_add(1);  // expect: atomic-ref-mismatch
  }).wait();
  bool good = *total == 64;
  sycl::free(total, q);
  return good ? 0 : 1;
}
