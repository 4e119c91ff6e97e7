// A scan reads one half of local memory and writes the other.
// oracle: ok
#include <sycl/sycl.hpp>

#define SYNC() sycl::group_barrier(it.get_group())

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  q.submit([&](sycl::handler &h) {
    sycl::local_accessor<int> t{32, h};
    h.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> it) {
      const int l = it.get_local_id(0);
      int from = 0;
      t[l] = 1;
      for (int s = 1; s < 16; s *= 2) {
        SYNC();
        t[16 - from + l] = t[from + l] + (l >= s ? t[from + l - s] : 0);
        from = 16 - from;
      }
      out[it.get_global_id(0)] = t[from + l];
    });
  }).wait();
  sycl::free(out, q);
  return 0;
}
