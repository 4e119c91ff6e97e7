// Four work-groups add to one address, with a scope that covers one group.
// SYCL 2020, "Memory scope".
// oracle: runs-silently
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* total = sycl::malloc_shared<int>(1, q);
  *total = 0;
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1>) {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>(*total) += 1;  // expect: atomic-ref-mismatch
  }).wait();
  bool good = *total == 64;
  sycl::free(total, q);
  return good ? 0 : 1;
}
