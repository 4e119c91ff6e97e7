// One `vec::load` reads the slots of four work-items.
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
      tile[id] = data[id];
      if (id == 0) {
        sycl::int4 sums;
        sums.load(0, tile.get_multi_ptr<sycl::access::decorated::no>());  // expect: kernel-data-race
        data[0] = sums.x() + sums.y() + sums.z() + sums.w();
      }
    });
  }).wait();
  sycl::free(data, q);
}
