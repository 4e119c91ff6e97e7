// Device memory comes back through a template's out-parameter.
// oracle: runs-silently
// SYCL 2020, "Kinds of unified shared memory".
#include <sycl/sycl.hpp>

template <class T> void reserve(T **p, size_t n, sycl::queue &q) { *p = sycl::malloc_device<T>(n, q); }

int main() {
  sycl::queue q;
  int *d = nullptr;
  reserve(&d, 64, q);
  for (int i = 0; i < 64; ++i)
    d[i] = i;  // expect: device-pointer-on-host
  sycl::free(d, q);
  return 0;
}
