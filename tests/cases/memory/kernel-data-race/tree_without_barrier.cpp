// Each level of the tree reads what the level before wrote.
// oracle: runs-silently
// Timing-dependent: the result rests on the order of the work-items.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(256, q);
  for (int i = 0; i < 256; ++i) data[i] = i;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(256, h);
    h.parallel_for(sycl::nd_range<1>(256, 256), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      tile[id] = data[id];
      sycl::group_barrier(item.get_group());
      for (int half = 128; half > 0; half >>= 1) {
        if (id < half) tile[id] += tile[id + half];  // expect: kernel-data-race
      }
      sycl::group_barrier(item.get_group());
      data[id] = tile[0];
    });
  }).wait();
  sycl::free(data, q);
}
