// An atomic operation at an index that we cannot follow meets the clearing of the bins.
// oracle: runs-silently
// Timing-dependent: the result rests on the order of the work-items.
#include <sycl/sycl.hpp>

using Counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i % 64;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(64, h);
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      tile[id] = 0;
      int key = sycl::clamp(data[id] / 2, 0, 63) - 1;
      if (key >= 0) Counter(tile[key]).fetch_add(1);  // expect: kernel-data-race
      sycl::group_barrier(item.get_group());
      data[id] = tile[id];
    });
  }).wait();
  sycl::free(data, q);
}
