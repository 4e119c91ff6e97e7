// A scan result decides which items skip the barrier.
// oracle: runs-silently
// SYCL 2020, "Group functions".
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) {
    const int rank = sycl::exclusive_scan_over_group(it.get_group(), 1, sycl::plus<int>());
    for (int r = 0; r < 2; ++r) {
      if (rank == r) continue;
      sycl::group_barrier(it.get_group());  // expect: divergent-group-call
    }
    out[it.get_global_id(0)] = rank;
  }).wait();
  sycl::free(out, q);
  return 0;
}
