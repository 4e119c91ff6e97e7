// The kernel works only where one sub-group holds all 64 work-items.
// oracle: ok
#include <sycl/sycl.hpp>

void run(sycl::queue& q, int* data, int width) {
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(64, h);
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      if (width < 64) return;
      tile[id] = data[id];
      sycl::group_barrier(item.get_sub_group());
      data[id] = tile[63 - id];
    });
  }).wait();
}

int main(int argc, char**) {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i + 1;
  run(q, data, argc);
  sycl::free(data, q);
}
