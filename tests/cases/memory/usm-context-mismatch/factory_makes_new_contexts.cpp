// Each call of a factory makes a new context.
// oracle: runs-silently
// SYCL 2020, "Kinds of unified shared memory".
#include <sycl/sycl.hpp>

sycl::queue isolated() {
  sycl::device d;
  return sycl::queue{sycl::context{d}, d};
}

int main() {
  auto a = isolated(), b = isolated();
  int *p = sycl::malloc_device<int>(64, a);
  b.memset(p, 0, 64 * sizeof(int)).wait();  // expect: usm-context-mismatch
  sycl::free(p, a);
  return 0;
}
