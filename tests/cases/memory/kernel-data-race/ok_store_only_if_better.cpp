// The slots that others read in a round cannot improve in that round.
// oracle: ok
#include <sycl/sycl.hpp>

void run(sycl::queue& q, int* data) {
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(64, h);
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      tile[id] = data[id];
      for (int via = 0; via < 8; ++via) {
        sycl::group_barrier(item.get_group());
        int detour = tile[id / 8 * 8 + via] + tile[via * 8 + id % 8];
        if (detour < tile[id]) tile[id] = detour;
      }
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
