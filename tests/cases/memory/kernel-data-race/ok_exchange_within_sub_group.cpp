// Each sub-group keeps to its own slots, so its own barrier is enough.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(256, q);
  for (int i = 0; i < 256; ++i) data[i] = i;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(256, h);
    h.parallel_for(sycl::nd_range<1>(256, 256), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      auto lanes = item.get_sub_group();
      int width = lanes.get_local_linear_range(), lane = lanes.get_local_linear_id();
      int first = lanes.get_group_linear_id() * width;
      tile[first + lane] = data[id];
      sycl::group_barrier(lanes);
      data[id] = tile[first + width - 1 - lane];
    });
  }).wait();
  sycl::free(data, q);
}
