// The distance between two parts of the tile shows how large the group is.
// oracle: ok
#include <sycl/sycl.hpp>

void run(sycl::queue& q, int* data, size_t size) {
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(1024, h);
    h.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      tile[id] = data[id % 16];
      tile[16 + id] = 0;
      sycl::group_barrier(item.get_group());
      data[id % 16] = tile[id + 1];
    });
  }).wait();
}

int main(int argc, char**) {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i + 1;
  run(q, data, argc + 15);
  sycl::free(data, q);
}
