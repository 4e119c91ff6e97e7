// Votes and broadcasts are uniform, and a fence is no group call.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) {
    auto g = it.get_group();
    int v = int(it.get_local_id(0));
    while (sycl::any_of_group(g, v > 0)) { v /= 2; sycl::group_barrier(g); }
    const int first = sycl::group_broadcast(g, v);
    if (first == 0) sycl::group_barrier(g);
    if (g.leader()) sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::work_group);
    auto clip = [&] { if (v > 3) return 3; return v; };
    out[it.get_global_id(0)] = clip();
    sycl::group_barrier(g);
  }).wait();
  sycl::free(out, q);
  return 0;
}
