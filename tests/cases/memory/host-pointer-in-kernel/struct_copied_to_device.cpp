// A struct copied to the device still points at the heap.
// oracle: runs-silently
// SYCL 2020, "Kinds of unified shared memory".
#include <sycl/sycl.hpp>

struct View { int *data; int n; };

int main() {
  sycl::queue q;
  View v{new int[64], 64};
  auto *d = sycl::malloc_device<View>(1, q);
  q.memcpy(d, &v, sizeof v).wait();
  q.parallel_for(64, [=](auto i) {
    d->data[i] = 1;  // expect: host-pointer-in-kernel
  }).wait();
  sycl::free(d, q);
  delete[] v.data;
  return 0;
}
