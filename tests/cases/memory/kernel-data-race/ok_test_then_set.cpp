// A flag that is set once, and a look that saves an atomic operation.
// oracle: ok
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
      if (id < 2) tile[id] = 0;
      sycl::group_barrier(item.get_group());
      if (!tile[0]) tile[0] = 1;
      if (data[id] > tile[1]) Counter(tile[1]).fetch_max(data[id]);
      sycl::group_barrier(item.get_group());
      data[id] = tile[0] + tile[1];
    });
  }).wait();
  sycl::free(data, q);
}
