// A pointer is advanced by the id, and each leader owns a slot.
// oracle: ok
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.fill(out, 0, 64).wait();
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) {
    int *mine = out;
    mine += it.get_global_linear_id();
    *mine += 1;
  }).wait();
  q.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) {
    if (it.get_group().leader()) out[it.get_group_linear_id()] += 1;
  }).wait();
  sycl::free(out, q);
  return 0;
}
