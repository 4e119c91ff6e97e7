// An index that we cannot follow may be the work-item's own.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i % 64;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(64, h);
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      int slots[2] = {id, id};
      tile[id] = data[id];
      data[id] = tile[slots[id % 2]];
    });
  }).wait();
  sycl::free(data, q);
}
