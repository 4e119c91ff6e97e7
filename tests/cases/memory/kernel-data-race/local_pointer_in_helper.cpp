// A helper reads another item's slot through a plain pointer.
// oracle: runs-silently
#include <sycl/sycl.hpp>

int mirror(int *t, int l) {
  t[l] = l;
  return t[15 - l];  // expect: kernel-data-race
}

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.submit([&](sycl::handler &h) {
    sycl::local_accessor<int> tile{16, h};
    h.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) {
      out[it.get_global_id(0)] = mirror(tile.get_multi_ptr<sycl::access::decorated::no>().get(), it.get_local_id(0));
    });
  }).wait();
  if (out[0] != 15) return 1;
  sycl::free(out, q);
  return 0;
}
