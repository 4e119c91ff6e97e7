// Each work-item that finds something stores its own idea of the count.
// oracle: runs-silently
// Timing-dependent: the result rests on the order of the work-items.
#include <sycl/sycl.hpp>

using Counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(256, q);
  for (int i = 0; i < 256; ++i) data[i] = i;
  q.submit([&](sycl::handler& h) {
    h.parallel_for(sycl::nd_range<1>(256, 256), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      if (data[id] > 200) {
        int place = Counter(data[0]).fetch_add(1);
        data[1] = place + 1;  // expect: kernel-data-race
      }
    });
  }).wait();
  sycl::free(data, q);
}
