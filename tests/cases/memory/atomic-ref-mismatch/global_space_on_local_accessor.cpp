// A helper that assumes global memory is given a slot of local memory.
// SYCL 2020, "Atomic references".
// The link fails in llvm-spirv, on a cast between address spaces.
// oracle: link-error
#include <sycl/sycl.hpp>

using global_atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                       sycl::access::address_space::global_space>;

void increment(int* counter) {
  global_atomic(*counter).fetch_add(1);  // expect: atomic-ref-mismatch
}

int main() {
  sycl::queue q;
  int* counts = sycl::malloc_shared<int>(4, q);
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> count(1, h);
    h.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) {
      if (it.get_local_id(0) == 0) count[0] = 0;
      sycl::group_barrier(it.get_group());
      increment(&count[0]);
      sycl::group_barrier(it.get_group());
      if (it.get_local_id(0) == 0) counts[it.get_group(0)] = count[0];
    });
  }).wait();
  bool good = counts[3] == 16;
  sycl::free(counts, q);
  return good ? 0 : 1;
}
