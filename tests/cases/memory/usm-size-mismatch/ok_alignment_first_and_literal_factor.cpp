// The alignment comes before the size, and a literal stands for the width.
// oracle: ok
#include <sycl/sycl.hpp>
#include <cstdint>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(64, q);
  const size_t n = 64;
  auto a = sycl::aligned_alloc_device<int>(16, n, q);
  auto b = static_cast<int *>(sycl::aligned_alloc_device(16, 4 * n, q));
  auto c = sycl::malloc_device<std::uint8_t>(n, q);
  q.memset(c, 0, n).wait();
  q.memset(a, 0, 4 * n).wait();
  q.copy(a, b, n).wait();
  q.memcpy(out, b, n * sizeof *b).wait();
  sycl::free(a, q);
  sycl::free(b, q);
  sycl::free(c, q);
  sycl::free(out, q);
  return 0;
}
