// The ranks count from 1, so slot 0 has one writer.
// oracle: ok
#include <sycl/sycl.hpp>

void run(sycl::queue& q, int* data) {
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(65, h);
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      if (id == 0) tile[0] = 0;
      tile[data[id]] = id;
      sycl::group_barrier(item.get_group());
      data[id] = tile[id];
    });
  }).wait();
}

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i + 1;
  run(q, data);
  sycl::free(data, q);
}
