// One byte size serves a typed allocation and a memset.
// oracle: ok
#include <sycl/sycl.hpp>

using real = double;

int main() {
  sycl::queue q;
  const auto bytes = sizeof(real) * 64;
  auto p = sycl::aligned_alloc_shared<real>(64, bytes, q);  // expect: usm-overallocation
  q.memset(p, 0, bytes).wait();
  sycl::free(p, q);
  return 0;
}
