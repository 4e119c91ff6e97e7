// Work-items read each other's results from global memory.
// oracle: runs-silently
// Timing-dependent: the result rests on the order of the work-items.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i % 64;
  q.submit([&](sycl::handler& h) {
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      data[id] = id * id;
      data[64 + id] = data[63 - id];  // expect: kernel-data-race
    });
  }).wait();
  sycl::free(data, q);
}
