// The size of the tile shows that the group has at most 16 work-items.
// oracle: ok
#include <sycl/sycl.hpp>

void run(sycl::queue& q, int* data, size_t size) {
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(18, h);
    h.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      tile[id + 1] = data[id % 16];
      if (id == 0) tile[0] = tile[17] = 0;
      sycl::group_barrier(item.get_group());
      data[id % 16] = tile[id] + tile[id + 2];
    });
  }).wait();
}

int main(int argc, char**) {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i + 1;
  run(q, data, sycl::range<1>(16).size() >> (argc - 1));
  sycl::free(data, q);
}
