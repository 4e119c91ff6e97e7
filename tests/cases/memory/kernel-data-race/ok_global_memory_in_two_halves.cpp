// A barrier orders global memory within a group, and the second half is only read.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i % 64;
  q.submit([&](sycl::handler& h) {
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      data[id] = id * id;
      int sum = data[127 - id];
      sycl::group_barrier(item.get_group());
      sum += data[63 - id];
      sycl::group_barrier(item.get_group());
      data[id] = sum;
    });
  }).wait();
  sycl::free(data, q);
}
