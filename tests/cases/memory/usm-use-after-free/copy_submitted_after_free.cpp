// A copy is submitted after its source was freed.
// oracle: runs-silently
// SYCL 2020, "Memory deallocation functions".
#include <sycl/sycl.hpp>

#define RELEASE(p) sycl::free(p, q)

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  auto d = sycl::malloc_device<int>(64, q);
  q.fill(d, 1, 64).wait();
  RELEASE(d);
  q.copy(&d[8], out, 8).wait();  // expect: usm-use-after-free
  sycl::free(out, q);
  return 0;
}
