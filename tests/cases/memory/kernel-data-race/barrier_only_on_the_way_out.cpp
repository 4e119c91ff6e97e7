// The second barrier is in a branch that returns, so it does not part one round from the next.
// oracle: runs-silently
// Timing-dependent: the result rests on the order of the work-items.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* data = sycl::malloc_shared<int>(64, q);
  for (int i = 0; i < 64; ++i) data[i] = i;
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<int> tile(64, h);
    h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int id = item.get_local_id(0);
      for (int round = 0; round < 4; ++round) {
        tile[id] = data[id] + round;  // expect: kernel-data-race
        sycl::group_barrier(item.get_group());
        if (tile[0] > 100) {
          sycl::group_barrier(item.get_group());
          return;
        }
      }
    });
  }).wait();
  sycl::free(data, q);
}
