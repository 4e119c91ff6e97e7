// One condition makes one finding, however many calls hang on it.
// oracle: runs-silently
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(256, q);
  for (int i = 0; i < 256; ++i) data[i] = i;
  q.submit([&](sycl::handler& h) {
    h.parallel_for(sycl::nd_range<1>(256, 256), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      if (id >= 200) return;
      sycl::group_barrier(item.get_group());  // expect: divergent-group-call
      data[id] += 1;
      sycl::group_barrier(item.get_group());
      data[id] *= 2;
      sycl::group_barrier(item.get_group());
    });
  }).wait();
  sycl::free(data, q);
}
