// Local memory in a hierarchical launch.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.submit([&](sycl::handler &h) {
    auto tile = sycl::local_accessor<int>(16, h);
    h.parallel_for_work_group(sycl::range<1>(4), sycl::range<1>(16), [=](sycl::group<1> g) {
      g.parallel_for_work_item([&](sycl::h_item<1> it) { tile[it.get_local_id(0)] = 1; });
      g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] = tile[15 - it.get_local_id(0)]; });
    });
  }).wait();
  sycl::free(out, q);
  return 0;
}
