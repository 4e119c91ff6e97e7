// The count never exceeds the length of one part of the array.
// oracle: ok
#include <sycl/sycl.hpp>

void run(sycl::queue& q, int* data, int count) {
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(48, h);
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      if (id < count) {
        tile[id] = data[id];
        tile[24 + id] = 1;
      }
      sycl::group_barrier(item.get_group());
      data[id] = tile[0] + tile[24];
    });
  }).wait();
}

int main(int argc, char**) {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i + 1;
  run(q, data, argc + 7);
  sycl::free(data, q);
}
