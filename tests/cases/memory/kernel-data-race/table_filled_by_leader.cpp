// The leader still fills a table when the others look into it.
// oracle: runs-silently
// Timing-dependent: the result rests on the order of the work-items.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i % 64;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(64, h);
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      int keys[2] = {data[id], data[id + 64]};
      if (id == 0) {
        for (int i = 0; i < 64; ++i) tile[i] = i * i;
      }
      data[id] = tile[keys[id % 2]];  // expect: kernel-data-race
    });
  }).wait();
  sycl::free(data, q);
}
