// A sub-group function orders nothing between two sub-groups.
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
      auto lanes = item.get_sub_group();
      int sum = sycl::reduce_over_group(lanes, data[id], sycl::plus<>());
      if (lanes.leader()) tile[lanes.get_group_linear_id()] = sum;
      sycl::group_barrier(lanes);
      if (id < lanes.get_group_linear_range()) data[id] = tile[id];  // expect: kernel-data-race
    });
  }).wait();
  sycl::free(data, q);
}
