// A double pattern makes fill write twice the size of a float block.
// oracle: run-fails
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  constexpr size_t n = 64;
  auto p = sycl::malloc_device<float>(n, q);
  q.fill<double>(p, 0.0, n).wait();  // expect: usm-size-mismatch
  sycl::free(p, q);
  return 0;
}
