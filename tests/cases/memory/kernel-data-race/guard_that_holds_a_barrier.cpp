// A test that we cannot follow has a barrier under it, so the whole group passes it.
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
      int modes[2] = {data[100], data[101]};
      if (modes[item.get_group(0)] > 0) {
        tile[id] = data[id];
        data[id] = tile[63 - id];  // expect: kernel-data-race
        sycl::group_barrier(item.get_group());
      }
    });
  }).wait();
  sycl::free(data, q);
}
