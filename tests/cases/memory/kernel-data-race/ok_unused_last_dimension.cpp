// The kernel uses only the first local id, so the group is one work-item wide in the other dimension.
// oracle: ok
#include <sycl/sycl.hpp>
#include <vector>

void run(sycl::queue& q, int* data, sycl::nd_range<2> shape) {
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(256, h);
    h.parallel_for(shape, [=](sycl::nd_item<2> item) {
      int id = item.get_local_id(0);
      tile[id] = data[id];
      for (int half = item.get_local_range(0) / 2; half > 0; half /= 2) {
        sycl::group_barrier(item.get_group());
        if (id < half) tile[id] += tile[id + half];
      }
      if (id == 0) data[item.get_global_id(1)] = tile[0];
    });
  }).wait();
}

int main(int argc, char**) {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(128, q);
  for (int i = 0; i < 128; ++i) data[i] = i + 1;
  std::vector<sycl::nd_range<2>> shapes(argc, sycl::nd_range<2>({16, 1}, {16, 1}));
  run(q, data, shapes[argc - 1]);
  sycl::free(data, q);
}
