// The bins are cleared while other work-items already count.
// oracle: runs-silently
// Timing-dependent: the result rests on the order of the work-items.
#include <sycl/sycl.hpp>

using Counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(256, q);
  for (int i = 0; i < 256; ++i) data[i] = i;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(256, h);
    h.parallel_for(sycl::nd_range<1>(256, 256), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      tile[id] = 0;
      Counter bin(tile[data[id] / 2]);
      bin.fetch_add(1);  // expect: kernel-data-race
      sycl::group_barrier(item.get_group());
      data[id] = tile[id];
    });
  }).wait();
  sycl::free(data, q);
}
