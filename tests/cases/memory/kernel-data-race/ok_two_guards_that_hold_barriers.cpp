// Two tests that we cannot follow may exclude each other.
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
      int modes[2] = {data[100], data[101]};
      tile[id] = 0;
      sycl::group_barrier(item.get_group());
      if (modes[0] > modes[1]) {
        sycl::group_barrier(item.get_group());
        tile[id] = data[id];
      }
      if (modes[0] <= modes[1]) {
        data[id] = tile[63 - id];
        sycl::group_barrier(item.get_group());
      }
    });
  }).wait();
  sycl::free(data, q);
}
