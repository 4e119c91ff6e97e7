// Three planes change roles, and the fourth is never one of them.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(256, q);
  for (int i = 0; i < 256; ++i) data[i] = i;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(4 * 256, h);
    h.parallel_for(sycl::nd_range<1>(256, 256), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      int before = 0, now = 1, next = 2;
      for (int plane = 0; plane < 3; ++plane) tile[plane * 256 + id] = data[id];
      for (int round = 0; round < 5; ++round) {
        sycl::group_barrier(item.get_group());
        tile[3 * 256 + id] = tile[now * 256 + 255 - id];
        sycl::group_barrier(item.get_group());
        tile[next * 256 + id] = tile[3 * 256 + id];
        int spare = before;
        before = now, now = next, next = spare;
      }
      data[id] = tile[now * 256 + id];
    });
  }).wait();
  sycl::free(data, q);
}
